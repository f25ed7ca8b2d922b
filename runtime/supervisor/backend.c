#include "runtime/supervisor/backend.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/log.h"
#include "redis/data_folder.h"

/* The processes of a run that has just been killed hold the lock until they have exited. */
#define LOCK_TRIES 20
#define BORROW_TRIES 400 /* a run that is ending waits for its Redis to sync */
#define QUIET_TRIES 40   /* before it says that it is waiting */
#define TURN_BYTE 4096   /* past the file's text */
#define LOCK_PAUSE_MICROSECONDS 25000

static bool lock_turn(const struct backend *backend, short type, int command)
{
    return !fcntl(backend->lock, command, &(struct flock){.l_type = type, .l_start = TURN_BYTE, .l_len = 1});
}

static int await_turn(const struct backend *backend, const char *folder, struct error *error)
{
    for (int tries = 0; tries < QUIET_TRIES; tries++, usleep(LOCK_PAUSE_MICROSECONDS))
        if (lock_turn(backend, F_WRLCK, F_OFD_SETLK))
            return 0;
    log_info("waiting for another command to finish with the state in %s", folder);
    return lock_turn(backend, F_WRLCK, F_OFD_SETLKW)
               ? 0
               : error_system(error, STATUS_FAILED, "cannot lock the state in %s", folder);
}

void backend_end_turn(const struct backend *backend)
{
    if (backend->lock >= 0)
        lock_turn(backend, F_UNLCK, F_OFD_SETLK);
}

void backend_stop_lending(const struct backend *backend)
{
    if (backend->lock >= 0 && backend->is_private && ftruncate(backend->lock, 0))
        log_warning("cannot clear the lock file in %s: %s", backend->folder, strerror(errno));
}

/* False if the run's Redis is not there to be used, as while it starts or stops. */
static bool borrow_server(struct backend *backend)
{
    struct redis_address address = {0};
    if (pread(backend->lock, address.socket_path, sizeof address.socket_path - 1, 0) <= 0)
        return false;
    snprintf(address.shown, sizeof address.shown, "%s", address.socket_path);
    struct store *store = store_open(&address, "", &(struct error){0});
    store_close(store);
    if (!store)
        return false;
    backend->address = address;
    backend->is_private = false;
    backend_end_turn(backend);
    return true;
}

static int open_folder(struct backend *backend, const char *folder, enum backend_use use, struct error *error)
{
    if (use == BACKEND_WRITE && folder_create(folder, 0700, error))
        return -1;
    char *lock_path = memory_format("%s/lock", folder);
    backend->lock =
        open(lock_path, O_RDWR | O_NOFOLLOW | O_CLOEXEC | (use == BACKEND_WRITE ? O_CREAT : 0), 0600);
    free(lock_path);
    if (backend->lock < 0 && errno == ENOENT)
        return error_set(error, STATUS_USAGE, "%s holds no state; `doppel run --state %s` makes one", folder,
                         folder);
    if (backend->lock < 0 || !(backend->folder = realpath(folder, NULL)))
        return error_system(error, STATUS_USAGE, "cannot use the state in %s", folder);

    data_folder_hand_back(backend->folder, &(struct stat){0});
    if (await_turn(backend, folder, error) || scratch_create(&backend->scratch, error))
        return -1;
    for (int tries = 0; flock(backend->lock, LOCK_EX | LOCK_NB); tries++, usleep(LOCK_PAUSE_MICROSECONDS)) {
        if (use == BACKEND_READ && borrow_server(backend))
            return 0;
        if (tries == (use == BACKEND_READ ? BORROW_TRIES : LOCK_TRIES))
            return error_set(error, STATUS_USAGE,
                             "another doppel is using the state in %s; wait for it, or stop it", folder);
    }
    if (ftruncate(backend->lock, 0) ||
        dprintf(backend->lock, "%s/" REDIS_SERVER_SOCKET, backend->scratch.path) < 0)
        return error_system(error, STATUS_FAILED, "cannot write to the state in %s", folder);
    return 0;
}

int backend_open(struct backend *backend, const char *folder, const char *url, enum backend_use use,
                 struct error *error)
{
    *backend = (struct backend){.lock = -1, .is_private = !url};
    if (folder && url)
        return error_set(
            error, STATUS_USAGE,
            "a state lives either in a folder or in your own Redis; give --state or --redis, not both");
    if (url && redis_address_of_state(&backend->address, url, NULL, error))
        return -1;
    return folder ? open_folder(backend, folder, use, error) : scratch_create(&backend->scratch, error);
}

struct store *backend_connect(struct backend *backend, const char *name, struct error *error)
{
    if (backend->is_private && !backend->server.pid) {
        if (redis_server_start(&backend->server, backend->scratch.path, backend->folder, error)) {
            redis_server_stop(&backend->server);
            return NULL;
        }
        backend->address = backend->server.address;
    }
    return store_open(&backend->address, name, error);
}

int backend_check(struct backend *backend, struct error *error)
{
    int result = redis_server_check(&backend->server, error);
    backend->deaths += result != 0;
    return result;
}

int backend_copy(const struct backend *backend, const char *copy, struct error *error)
{
    rmdir(copy); /* an empty folder will do */
    if (mkdir(copy, 0700))
        return errno == EEXIST ? error_set(error, STATUS_USAGE, "%s exists already; name a new folder", copy)
                               : error_system(error, STATUS_USAGE, "cannot make the folder %s", copy);
    if (data_folder_copy(backend->folder, &backend->address, copy, error)) {
        rmdir(copy);
        return -1;
    }
    /* Last, so that a copy that was cut short is not taken for a state. */
    struct new_file lock;
    char *lock_path = memory_format("%s/lock", copy);
    int result = new_file_open(&lock, lock_path, 0600, error) ? -1 : new_file_commit(&lock, error);
    free(lock_path);
    return result;
}

void backend_close(struct backend *backend)
{
    redis_server_stop(&backend->server);
    if (backend->lock >= 0)
        close(backend->lock);
    scratch_remove(&backend->scratch);
    free(backend->folder);
    *backend = BACKEND_CLOSED;
}
