#include "redis/server.h"

#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "redis/connection.h"
#include "redis/data_folder.h"

#define NOT_INSTALLED 127
#define GUEST_SOCKET "redis.sock"
/* The socket's name until the data is known to be sound, so that nobody else writes before. */
#define EARLY_SOCKET "early"

static const char *server_program(void)
{
    const char *named = getenv("DOPPEL_REDIS_SERVER");
    return named && *named ? named : "redis-server";
}

/* Root runs the server as the folder's owner, so that the files stay that user's. The owner cannot enter
 * root's scratch folder, so the socket is made among the data, and the scratch folder gets a link to it. */
static bool enter_folder(const struct redis_server *server, const char *folder, const char **socket)
{
    struct stat owner;
    *socket = server->address.socket_path;
    if (chdir(folder))
        return false;
    if (!server->data || !data_folder_hand_back(".", &owner))
        return true;
    unlink(*socket);
    char *target = memory_format("%s/" GUEST_SOCKET, folder);
    bool is_linked = !symlink(target, *socket);
    free(target);
    *socket = GUEST_SOCKET;
    return is_linked && !setgroups(0, NULL) && !setgid(owner.st_gid) && !setuid(owner.st_uid);
}

static _Noreturn void become_server(const struct redis_server *server, const char *folder, pid_t parent)
{
    setpgid(0, 0); /* out of reach of Ctrl-C, since the topology needs it to drain */
    umask(077);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10); /* as the topology's lighter processes */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int log = open(server->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0)
        _exit(STATUS_FAILED);
    const char *socket;
    if (!enter_folder(server, folder, &socket)) {
        perror(folder);
        _exit(STATUS_FAILED);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* after the change of user, which would clear it */
    if (getppid() != parent)
        _exit(STATUS_FAILED);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);

    /* Huge pages for its heap, where its allocator is jemalloc: the term frequencies are read at random. */
    setenv("MALLOC_CONF", "thp:always", 0);

    /* "appendfsync no" still writes before each reply, so killing Redis loses no commit. "everysec" may
     * hold a write back while an fsync is slow. The supervisor syncs the file in its stead. */
    // clang-format off
    execlp(server_program(), "redis-server",
           "--port", "0",
           "--unixsocket", socket,
           "--unixsocketperm", "600",
           "--save", "",
           "--appendonly", server->data ? "yes" : "no",
           "--appendfsync", "no",
           "--auto-aof-rewrite-percentage", "0", /* see rewriter.h */
           "--rdbcompression", "no",
           "--disable-thp", "no",
           "--hz", "4",
           "--loglevel", "warning",
           (char *)NULL);
    // clang-format on
    _exit(NOT_INSTALLED);
}

static int explain_exit(const struct redis_server *server, struct error *error)
{
    struct buffer log = {0};
    file_read(server->log_path, 1 << 20, &log, error);
    while (log.size && log.bytes[log.size - 1] == '\n')
        log.size--;
    const char *text = buffer_text(&log), *reason = strstr(text, "No space left"),
               *last_line = strrchr(text, '\n');
    if (reason)
        error_format(
            error, STATUS_FAILED,
            "the private Redis stopped because the disk is full; make room and run the same command again");
    else if (!server->data || !data_folder_diagnose(server->data, text, error))
        error_format(error, STATUS_FAILED, "the private Redis stopped, saying: %s",
                     last_line ? last_line + 1 : text);
    buffer_free(&log);
    return -1;
}

int redis_server_check(struct redis_server *server, struct error *error)
{
    int status;
    if (!server->pid || waitpid(server->pid, &status, WNOHANG) <= 0)
        return 0;
    server->pid = 0;
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_INSTALLED)
        return error_set(error, STATUS_FAILED,
                         "cannot run %s; install it (apt-get install redis-server), give its path in "
                         "DOPPEL_REDIS_SERVER, or name a server with --redis",
                         server_program());
    if (WIFEXITED(status) && WEXITSTATUS(status))
        return explain_exit(server, error);
    if (server->data)
        return error_set(error, STATUS_RETRY, "the private Redis was killed");
    return error_set(error, STATUS_FAILED,
                     "the private Redis was killed, and this run's records went with it; with --state DIR a "
                     "run survives that");
}

static int launch(struct redis_server *server, const char *folder, struct error *error)
{
    pid_t parent = getpid(), child = fork();
    if (child < 0)
        return error_system(error, STATUS_FAILED, "cannot start redis-server");
    if (!child)
        become_server(server, folder, parent);
    server->pid = child;

    for (;; usleep(2000)) {
        struct store *store = store_open(&server->address, "", error);
        store_close(store);
        if (store)
            return 0;
        if (error->status != STATUS_RETRY || redis_server_check(server, error))
            return -1;
    }
}

/* Where a crash has left half a command in its file, Redis cuts off that half alone. The transaction around
 * it stays open, and at a later start its first commands would run with the next transaction's. Redis does
 * cut off an open transaction that ends its file, so it starts again until it has cut nothing. */
static int load_data(struct redis_server *server, struct error *error)
{
    for (;; redis_server_stop(server)) {
        uint64_t bytes = data_folder_count_bytes(server->data);
        if (data_folder_check_files(server->data, error) || launch(server, server->data, error))
            return -1;
        if (data_folder_count_bytes(server->data) >= bytes)
            return data_folder_check_loaded(server->data, &server->address, error);
    }
}

int redis_server_start(struct redis_server *server, const char *scratch, const char *data,
                       struct error *error)
{
    *server = (struct redis_server){.data = data};
    struct redis_address *address = &server->address;
    snprintf(address->socket_path, sizeof address->socket_path, "%s/" EARLY_SOCKET, scratch);
    snprintf(address->shown, sizeof address->shown, "%s/" REDIS_SERVER_SOCKET, scratch);
    snprintf(server->log_path, sizeof server->log_path, "%s/redis.log", scratch);
    if (data ? load_data(server, error) : launch(server, scratch, error))
        return -1;
    struct redis_address early = *address;
    snprintf(address->socket_path, sizeof address->socket_path, "%s/" REDIS_SERVER_SOCKET, scratch);
    if (!rename(early.socket_path, address->socket_path))
        return 0;
    *address = early;
    return error_system(error, STATUS_FAILED, "cannot make %s", address->shown);
}

void redis_server_stop(struct redis_server *server)
{
    if (!server->pid)
        return;
    struct error ignored;
    kill(server->pid, SIGCONT); /* a stopped one would never answer */
    struct store *store = server->data ? store_open(&server->address, "", &ignored) : NULL;
    if (store)
        reply_discard(connection_command(store, &ignored, "SHUTDOWN")); /* syncs, and then hangs up */
    store_close(store);
    kill(server->pid, SIGKILL);
    waitpid(server->pid, NULL, 0);
    server->pid = 0;
}
