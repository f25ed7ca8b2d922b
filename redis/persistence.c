#include "redis/persistence.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "redis/connection.h"

static uint64_t number_after(const char *info, const char *label)
{
    const char *line = strstr(info, label);
    return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}

int persistence_ask(struct store *store, struct persistence *persistence, struct error *error)
{
    redisReply *reply = connection_command(store, error, "INFO");
    const char *info = reply && reply->str ? reply->str : "";
    *persistence = (struct persistence){
        .is_rewriting = strstr(info, "aof_rewrite_in_progress:1") || strstr(info, "aof_rewrite_scheduled:1"),
        .rewrite_failed = strstr(info, "aof_last_bgrewrite_status:err"),
        .write_failed = strstr(info, "aof_last_write_status:err"),
        .is_saving = strstr(info, "rdb_bgsave_in_progress:1"),
        .file_bytes = number_after(info, "\naof_current_size:"),
        .memory_bytes = number_after(info, "\nused_memory:"),
        .data_bytes = number_after(info, "\nused_memory_dataset:"),
    };
    return reply_discard(reply);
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

int persistence_check_writes(struct store *store, struct error *error)
{
    struct persistence files;
    if (persistence_ask(store, &files, error))
        return -1;
    if (files.write_failed)
        return error_set(
            error, STATUS_FAILED,
            "the private Redis cannot write to its disk; make room and run the same command again");
    return 0;
}

int persistence_sync_files(const char *folder, struct error *error)
{
    /* Redis 7 keeps the file's parts in a folder of their own. */
    char *parts = memory_format("%s/appendonlydir", folder);
    int result = sync_files(access(parts, F_OK) ? folder : parts, error);
    free(parts);
    return result;
}

int persistence_sync(struct store *store, const char *folder, struct error *error)
{
    return persistence_check_writes(store, error) ? -1 : persistence_sync_files(folder, error);
}
