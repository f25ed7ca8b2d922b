#include "redis/data_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <unistd.h>

#include "common/base/numbers.h"
#include "common/containers/array.h"
#include "redis/connection.h"
#include "redis/dump.h"
#include "redis/persistence.h"

#define NOTE "synced.json"
/* Redis 7 keeps a base file, files of later commands, and a manifest of them in this folder. Redis 6 keeps
 * one file, beside it. */
#define PARTS "appendonlydir"
#define WHOLE "appendonly.aof"
#define MANIFEST PARTS "/" WHOLE ".manifest"

static off_t size_of(const char *folder, const char *name)
{
    char *path = memory_format("%s/%s", folder, name);
    struct stat status;
    off_t size = stat(path, &status) ? -1 : status.st_size;
    free(path);
    return size;
}

static int is_data_file(const struct dirent *entry)
{
    return !strncmp(entry->d_name, WHOLE, strlen(WHOLE)) && !strstr(entry->d_name, ".manifest");
}

/* Their paths within `folder`, those of one kind oldest first. */
static void list_data_files(const char *folder, struct text_list *files)
{
    char *parts = memory_format("%s/" PARTS, folder);
    struct dirent **entries = NULL;
    int count = scandir(parts, &entries, is_data_file, versionsort);
    for (int i = 0; i < count; free(entries[i++]))
        array_push(files, memory_format(PARTS "/%s", entries[i]->d_name));
    if (count < 0 && size_of(folder, WHOLE) >= 0)
        text_list_add(files, WHOLE);
    free(entries);
    free(parts);
}

uint64_t data_folder_count_bytes(const char *folder)
{
    struct text_list files = {0};
    list_data_files(folder, &files);
    uint64_t bytes = 0;
    for (size_t i = 0; i < files.count; i++) {
        off_t size = size_of(folder, files.items[i]);
        bytes += size > 0 ? (uint64_t)size : 0;
    }
    text_list_free(&files);
    return bytes;
}

int data_folder_check_files(const char *folder, struct error *error)
{
    if (size_of(folder, MANIFEST) > 0 || size_of(folder, PARTS) < 0)
        return 0;
    struct text_list files = {0};
    list_data_files(folder, &files);
    struct buffer lines = {0};
    size_t bases = 0;
    bool has_data = false;
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i] + strlen(PARTS "/"), *number = name + strlen(WHOLE);
        bool is_base = !strstr(name, ".incr.");
        /* A Redis that was killed as it first started leaves a first base, which is always empty. */
        has_data |= !strstr(name, ".1.base.") && size_of(folder, files.items[i]) > 0;
        bases += is_base;
        buffer_format(&lines, " 'file %s seq %ld type %c'", name, *number ? strtol(number + 1, NULL, 10) : 1,
                      is_base ? 'b' : 'i');
    }
    if (has_data && bases == 1)
        error_format(error, STATUS_USAGE,
                     "the state in %s has lost its manifest, and would open as empty; restore a backup, or "
                     "write the manifest again in that folder with: printf '%%s\\n'%s > " MANIFEST,
                     folder, buffer_text(&lines));
    else if (has_data)
        error_format(error, STATUS_USAGE,
                     "the state in %s has lost " MANIFEST ", and would open as empty; restore a backup",
                     folder);
    buffer_free(&lines);
    text_list_free(&files);
    return has_data ? -1 : 0;
}

/* An object with a member for each state; empty for a folder that has no note yet. */
static json_t *load_note(const char *folder)
{
    char *path = memory_format("%s/" NOTE, folder);
    json_t *note = json_load_file(path, 0, NULL);
    free(path);
    if (json_is_object(note))
        return note;
    json_decref(note);
    return json_object();
}

/* Takes over `note`. It follows no link, since root may be writing in another user's folder. */
static int save_note(const char *folder, json_t *note, struct error *error)
{
    struct stat owner;
    int place = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const char *draft = NOTE ".part";
    unlinkat(place, draft, 0);
    int file = openat(place, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    char *text = json_dumps(note, 0);
    bool failed = file < 0 || fstat(place, &owner) ||
                  (!geteuid() && owner.st_uid && fchown(file, owner.st_uid, owner.st_gid)) ||
                  dprintf(file, "%s\n", text) < 0 || renameat(place, draft, place, NOTE);
    int result = failed ? error_system(error, STATUS_FAILED, "cannot write %s/" NOTE, folder) : 0;
    if (file >= 0)
        close(file);
    if (place >= 0)
        close(place);
    free(text);
    json_decref(note);
    return result;
}

/* Takes over `members`, and sets them in the note of the state called `name`. */
static int amend_note(const char *folder, const char *name, json_t *members, struct error *error)
{
    json_t *note = load_note(folder), *change = json_pack("{so}", name, members);
    json_object_update_recursive(note, change);
    json_decref(change);
    return save_note(folder, note, error);
}

int data_folder_note_rewrite(const char *folder, const char *name, uint64_t batch, struct error *error)
{
    return amend_note(folder, name, json_pack("{sI}", "rewritten", (json_int_t)batch), error);
}

uint64_t data_folder_last_rewrite(const char *folder, const char *name)
{
    json_t *note = load_note(folder);
    json_int_t batch = json_integer_value(json_object_get(json_object_get(note, name), "rewritten"));
    json_decref(note);
    return (uint64_t)batch;
}

static int read_progress(struct store *store, uint64_t *batch, uint64_t *records, struct error *error)
{
    return store_hash_get_number(store, KEY_META, "batch", batch, error)
               ? -1
               : store_hash_get_number(store, KEY_META, "records", records, error);
}

static void *sync_in_thread(void *untyped)
{
    struct folder_sync *sync = untyped;
    sync->result = persistence_sync_files(sync->folder, &sync->error);
    sync->is_done = true;
    return NULL;
}

int data_folder_begin_sync(struct folder_sync *sync, const char *folder, struct store *store,
                           struct error *error)
{
    *sync = (struct folder_sync){.folder = folder};
    /* Read before the sync, so that the note is never ahead of the disk. */
    if (read_progress(store, &sync->batch, &sync->records, error) || persistence_check_writes(store, error))
        return -1;
    sync->is_begun = !(errno = pthread_create(&sync->thread, NULL, sync_in_thread, sync));
    return sync->is_begun ? 0 : error_system(error, STATUS_FAILED, "cannot start a thread");
}

int data_folder_end_sync(struct folder_sync *sync, const char *name, struct error *error)
{
    if (!sync->is_begun)
        return 0;
    pthread_join(sync->thread, NULL);
    sync->is_begun = false;
    if (sync->result)
        *error = sync->error;
    if (sync->result || !sync->records)
        return sync->result;
    return amend_note(
        sync->folder, name,
        json_pack("{sI sI}", "batch", (json_int_t)sync->batch, "records", (json_int_t)sync->records), error);
}

static int check_layout(const char *folder, const struct redis_address *address, struct error *error)
{
    if (size_of(folder, MANIFEST) < 0)
        return 0;
    struct store *store = store_open(address, "", error);
    redisReply *reply = store ? connection_command(store, error, "CONFIG GET appenddirname") : NULL;
    bool reads_parts = reply && reply->elements == 2 && !strcmp(reply->element[1]->str, PARTS);
    store_close(store);
    if (reply_discard(reply))
        return -1;
    if (reads_parts)
        return 0;
    char *stray = memory_format("%s/" WHOLE, folder); /* which Redis 6 has just made */
    if (!size_of(folder, WHOLE))
        unlink(stray);
    free(stray);
    return error_set(error, STATUS_USAGE,
                     "the state in %s was written by Redis 7 or later, and this older redis-server would "
                     "open it as empty; give the path of a newer one in DOPPEL_REDIS_SERVER",
                     folder);
}

static int check_state(const char *folder, const struct redis_address *address, const char *name,
                       const json_t *noted, struct error *error)
{
    uint64_t batch, records;
    struct store *store = store_open(address, name, error);
    int result = store ? read_progress(store, &batch, &records, error) : -1;
    store_close(store);
    if (result || batch >= (uint64_t)json_integer_value(json_object_get(noted, "batch")))
        return result;
    return error_set(error, STATUS_USAGE,
                     "the state \"%s\" in %s has lost commits: it had stored %s records, and Redis's files "
                     "give back %s; restore a backup, or remove " NOTE " there to go on with what is left",
                     name, folder,
                     text_grouped((uint64_t)json_integer_value(json_object_get(noted, "records"))).text,
                     text_grouped(records).text);
}

int data_folder_check_loaded(const char *folder, const struct redis_address *address, struct error *error)
{
    int result = check_layout(folder, address, error);
    json_t *note = load_note(folder);
    for (void *at = json_object_iter(note); at && !result; at = json_object_iter_next(note, at))
        result = check_state(folder, address, json_object_iter_key(at), json_object_iter_value(at), error);
    json_decref(note);
    return result;
}

/* A snapshot starts with REDIS or VALKEY and its format's number. Then comes a field such as "redis-ver",
 * followed by a byte of length and the server's version. */
static int refuse_newer(const char *folder, const char *name, int file, const char *log, struct error *error)
{
    char start[96] = "";
    const char *field = pread(file, start, 48, 0) > 0 ? strstr(start, "-ver") : NULL;
    bool is_valkeys = !strncmp(start, "VALKEY", strlen("VALKEY"));
    if (!field || !(strstr(log, "RDB format version") || (is_valkeys && strstr(log, basename(name)))))
        return 0;
    field += strlen("-ver");
    return error_set(
        error, STATUS_USAGE,
        "the state in %s was written by %s %.*s, whose files this redis-server cannot read; they are not "
        "damaged, so give the path of that version or a later one in DOPPEL_REDIS_SERVER",
        folder, strstr(start, "valkey") ? "Valkey" : "Redis", *field & 31, field + 1);
}

static int refuse_zero_tail(const char *folder, const char *name, int file, struct error *error)
{
    off_t size = size_of(folder, name), end = size;
    char block[4096];
    for (size_t zeros = 0, count = 0; end > 0 && zeros == count; end -= (off_t)zeros) {
        count = min_size((size_t)end, sizeof block);
        if (pread(file, block, count, end - (off_t)count) != (ssize_t)count)
            return 0;
        for (zeros = 0; zeros < count && !block[count - zeros - 1];)
            zeros++;
    }
    if (end == size)
        return 0;
    return error_set(error, STATUS_USAGE,
                     "the state in %s ends in %s zero bytes, where a power cut kept the last commits from "
                     "the disk; cut them off in that folder with: truncate -s %jd %s",
                     folder, text_grouped((uint64_t)(size - end)).text, (intmax_t)end, name);
}

int data_folder_diagnose(const char *folder, const char *log, struct error *error)
{
    struct text_list files = {0};
    list_data_files(folder, &files);
    int result = 0;
    for (size_t i = 0; i < files.count && !result; i++) {
        const char *name = files.items[i];
        char *path = memory_format("%s/%s", folder, name);
        int file = open(path, O_RDONLY | O_CLOEXEC);
        free(path);
        if (file < 0)
            continue;
        /* Only commands are appended. A snapshot is synced whole, and may end in a zero by chance. */
        result = refuse_newer(folder, name, file, log, error) ||
                         (!strstr(name, ".base.") && refuse_zero_tail(folder, name, file, error))
                     ? -1
                     : 0;
        close(file);
    }
    text_list_free(&files);
    return result;
}

int data_folder_copy(const char *folder, const struct redis_address *address, const char *copy,
                     struct error *error)
{
    json_t *note = load_note(folder); /* first, so that it is not ahead of the snapshot */
    /* Redis reads an append-only file that begins with a snapshot, and takes one in this place as its own. */
    char *path = memory_format("%s/" WHOLE, copy);
    int result = dump_save(address, path, error) ? -1 : save_note(copy, json_incref(note), error);
    free(path);
    json_decref(note);
    return result;
}

/* Leaves links alone, hard ones too: the folder's owner could have aimed one at any file of root's. */
static void hand_back(int parent, const char *name, const struct stat *owner, int depth)
{
    struct stat status = {0};
    int file = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    bool is_folder = !fstat(file, &status) && S_ISDIR(status.st_mode);
    if (!status.st_uid && (is_folder || (S_ISREG(status.st_mode) && status.st_nlink == 1)))
        (void)!fchown(file, owner->st_uid, owner->st_gid);
    DIR *listing = is_folder && depth ? fdopendir(file) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (!strncmp(entry->d_name, "appendonly", strlen("appendonly")) || !strcmp(entry->d_name, "lock"))
            hand_back(file, entry->d_name, owner, depth - 1);
    (void)(listing ? closedir(listing) : close(file));
}

bool data_folder_hand_back(const char *folder, struct stat *owner)
{
    if (geteuid() || stat(folder, owner) || !owner->st_uid)
        return false;
    hand_back(AT_FDCWD, folder, owner, 2);
    return true;
}
