#include "redis/rewriter.h"

#include <dirent.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "redis/connection.h"
#include "redis/data_folder.h"
#include "redis/persistence.h"

/* A fresh file is smaller than Redis's memory, so each rewrite at least halves it. */
#define MOST_FILE_PER_MEMORY 2

/* What a rewrite that was killed has left, or a backup by release 0.1.0. */
static void remove_leftovers(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (!strcmp(entry->d_name, "dump.rdb") || !strncmp(entry->d_name, "temp-", strlen("temp-")))
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
}

static int note_end(struct rewriter *rewriter, const struct store *store, bool has_failed,
                    struct error *error)
{
    rewriter->is_running = false;
    if (has_failed)
        return error_set(
            error, STATUS_FAILED,
            "the private Redis could not rewrite its file in %s, so any deleted data is still there; "
            "make room on that disk",
            rewriter->folder);
    rewriter->clean = rewriter->covered;
    rewriter->clean_at = rewriter->started_at;
    return data_folder_note_rewrite(rewriter->folder, store->name, rewriter->clean, error);
}

/* A copy that does not fit would fill the disk for a moment, and a commit in that moment would end the run.
 * Its size is not known beforehand, so this goes by what it will hardly exceed.
 */
static int require_room(const char *folder, const struct persistence *files, struct error *error)
{
    uint64_t needed = min_size(files->file_bytes, files->data_bytes);
    struct statvfs disk;
    if (statvfs(folder, &disk) || (uint64_t)disk.f_bavail * disk.f_frsize > needed)
        return 0;
    return error_set(error, STATUS_FAILED,
                     "the private Redis cannot rewrite its file in %s, so any deleted data is still there; "
                     "make room on that disk for %s bytes",
                     folder, text_grouped(needed).text);
}

static int begin(struct rewriter *rewriter, struct store *store, const struct persistence *files,
                 uint64_t committed, struct error *error)
{
    /* `committed` also counts batches that store nothing, whose numbers a restart gives out again. */
    uint64_t stored;
    if (store_hash_get_number(store, KEY_META, "batch", &stored, error))
        return -1;
    rewriter->covered = stored < committed ? stored : committed;
    rewriter->started_at = clock_seconds();
    rewriter->is_wanted = false;
    remove_leftovers(rewriter->folder);
    if (!rewriter->is_alone && require_room(rewriter->folder, files, error))
        return -1;
    rewriter->is_running = !reply_discard(connection_command(store, error, "BGREWRITEAOF"));
    return rewriter->is_running ? 0 : -1;
}

int rewriter_step(struct rewriter *rewriter, struct store *store, uint64_t committed, struct error *error)
{
    struct persistence files;
    uint64_t removed_in;
    rewriter->is_waiting = false;
    if (persistence_ask(store, &files, error) ||
        (rewriter->is_running && !files.is_rewriting &&
         note_end(rewriter, store, files.rewrite_failed, error)) ||
        store_hash_get_number(store, KEY_META, REMOVED_IN_FIELD, &removed_in, error))
        return -1;
    if (!rewriter->clean && removed_in)
        rewriter->clean = data_folder_last_rewrite(rewriter->folder, store->name);
    bool is_owed = removed_in > rewriter->clean;
    if (!is_owed)
        rewriter->clean_at = clock_seconds();
    bool is_late = rewriter->clean_at == 0 || clock_seconds() - rewriter->clean_at >= rewriter->patience;
    bool is_due = rewriter->is_wanted || (is_owed && (is_late || rewriter->urgent > rewriter->clean)) ||
                  files.file_bytes > MOST_FILE_PER_MEMORY * files.memory_bytes;
    if (!is_due || rewriter->is_running)
        return 0;
    /* One that someone else began does not count, since it may hold what was removed. */
    rewriter->is_waiting = files.is_rewriting || files.is_saving;
    return rewriter->is_waiting ? 0 : begin(rewriter, store, &files, committed, error);
}
