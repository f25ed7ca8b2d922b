#include "redis/persistence.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "common/base/file.h"
#include "redis/connection.h"

#define SNAPSHOT "dump.rdb"

struct condition {
    bool rewriting, rewrite_failed, write_failed;
    bool saving, save_failed;
};

static int ask_condition(struct store *store, struct condition *condition, struct error *error)
{
    redisReply *reply = connection_command(store, error, "INFO persistence");
    const char *info = reply && reply->str ? reply->str : "";
    condition->rewriting =
        strstr(info, "aof_rewrite_in_progress:1") || strstr(info, "aof_rewrite_scheduled:1");
    condition->rewrite_failed = strstr(info, "aof_last_bgrewrite_status:err");
    condition->write_failed = strstr(info, "aof_last_write_status:err");
    condition->saving = strstr(info, "rdb_bgsave_in_progress:1");
    condition->save_failed = strstr(info, "rdb_last_bgsave_status:err");
    return reply_discard(reply);
}

static int refuse_full_disk(struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the private Redis cannot write to its disk; make room and run the same command again");
}

static int sync_files(const char *folder, struct error *error)
{
    DIR *listing = opendir(folder);
    int result = 0;
    for (const struct dirent *entry; listing && !result && (entry = readdir(listing));) {
        int file =
            strstr(entry->d_name, ".aof") ? openat(dirfd(listing), entry->d_name, O_RDONLY | O_CLOEXEC) : -1;
        if (file < 0)
            continue;
        if (fdatasync(file))
            result = error_system(error, STATUS_FAILED, "cannot write %s/%s to disk", folder, entry->d_name);
        close(file);
    }
    if (listing)
        closedir(listing);
    return result;
}

int persistence_sync(struct store *store, const char *folder, struct error *error)
{
    struct condition condition;
    if (ask_condition(store, &condition, error))
        return -1;
    if (condition.write_failed)
        return refuse_full_disk(error);
    /* Redis 7 keeps the file's parts in a folder of their own. */
    char *parts = memory_format("%s/appendonlydir", folder);
    int result = sync_files(access(parts, F_OK) ? folder : parts, error);
    free(parts);
    return result;
}

/* What a backup or a rewrite that was killed has left. */
static void remove_leftovers(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (!strcmp(entry->d_name, SNAPSHOT) || !strncmp(entry->d_name, "temp-", strlen("temp-")))
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
}

int persistence_compact(struct store *store, const char *folder, bool *begun, bool *done, struct error *error)
{
    struct condition condition;
    if (ask_condition(store, &condition, error))
        return -1;
    *done = *begun && !condition.rewriting;
    if (*done && condition.rewrite_failed)
        return refuse_full_disk(error);
    if (*begun || condition.rewriting || condition.saving)
        return 0;
    *begun = true;
    remove_leftovers(folder);
    return reply_discard(connection_command(store, error, "BGREWRITEAOF"));
}

static int await_idle(struct store *store, struct condition *condition, struct error *error)
{
    for (; !ask_condition(store, condition, error); usleep(10000))
        if (!condition->rewriting && !condition->saving)
            return 0;
    return -1;
}

static int copy_file(const char *from, const char *to, struct error *error)
{
    struct new_file file;
    if (new_file_open(&file, to, 0600, error))
        return -1;
    int source = open(from, O_RDONLY | O_CLOEXEC);
    ssize_t sent = source < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(fileno(file.stream), source, NULL, 1 << 30);
    int result = sent || fsync(fileno(file.stream))
                     ? error_system(error, STATUS_FAILED, "cannot copy %s to %s", from, to)
                     : new_file_commit(&file, error);
    new_file_discard(&file);
    if (source >= 0)
        close(source);
    return result;
}

/* Redis reads an append-only file that begins with a snapshot, and takes one in this place as its own. */
static int take_snapshot(struct store *store, const char *folder, const char *copy, struct error *error)
{
    struct condition condition;
    if (await_idle(store, &condition, error) || reply_discard(connection_command(store, error, "BGSAVE")) ||
        await_idle(store, &condition, error))
        return -1;
    if (condition.save_failed)
        return refuse_full_disk(error);
    char *snapshot = memory_format("%s/" SNAPSHOT, folder),
         *target = memory_format("%s/appendonly.aof", copy);
    int result = copy_file(snapshot, target, error);
    unlink(snapshot);
    free(snapshot);
    free(target);
    return result;
}

int persistence_snapshot(struct store *store, const char *folder, const char *copy, struct error *error)
{
    /* Backups take turns, since Redis has one name for its snapshot. */
    int turn = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int result = turn < 0 || flock(turn, LOCK_EX)
                     ? error_system(error, STATUS_FAILED, "cannot lock %s", folder)
                     : take_snapshot(store, folder, copy, error);
    if (turn >= 0)
        close(turn);
    return result;
}
