#include "redis/persistence.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "redis/connection.h"

#define SNAPSHOT "dump.rdb"

struct condition {
    bool rewriting, rewrite_failed, write_failed;
    bool saving;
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

/* What a rewrite that was killed has left, or a backup by release 0.1.0. */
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
