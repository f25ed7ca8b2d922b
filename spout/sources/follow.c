#include "spout/sources/follow.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "spout/columns.h"

int follow_begin(struct input *input, struct error *error)
{
    if (input->spool)
        return 0;
    if (input->table.dialect.is_gzip || input->table.dialect.encoding)
        return error_set(
            error, STATUS_USAGE,
            "%s needs decoding, so it cannot be followed; pipe it in: tail -c +1 -f FILE | doppel run -",
            input->table.name);
    input->followed_path = memory_format("%s", input->table.name);
    input->size = 0;
    return 0;
}

static bool has_header(const char *path)
{
    char start[1 << 16];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = file < 0 ? 0 : read(file, start, sizeof start);
    if (file >= 0)
        close(file);
    return got > 0 && (got == sizeof start || memchr(start, '\n', (size_t)got));
}

void follow_await_header(const char *path)
{
    struct stat status;
    for (int looks = 0;
         !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, R_OK) && !has_header(path);
         usleep(100000))
        if (!looks++)
            log_info("%s has no header yet; waiting for one", path);
}

/* The key stays, so that the state keeps one position for the name, wherever a link of that name points. */
int follow_reopen(struct input *input, const struct reading *reading, const struct schema *schema,
                  struct error *error)
{
    if (!has_header(input->followed_path))
        return 0;
    struct input fresh;
    int result = input_open(&fresh, input->followed_path, reading, error) || follow_begin(&fresh, error) ||
                         columns_bind(&fresh, schema, "the stored state", error)
                     ? -1
                     : 0;
    if (!result) {
        struct input old = *input;
        *input = fresh;
        input->key = old.key;
        old.key = fresh.key;
        fresh = old;
    }
    input_close(&fresh);
    return result;
}

static void note_tail(struct follower *follower, const struct input *input, uint64_t file_size)
{
    follower->tail_offset = file_size - min_size(file_size, sizeof follower->tail);
    ssize_t got =
        pread(input->table.descriptor, follower->tail, sizeof follower->tail, (off_t)follower->tail_offset);
    follower->tail_size = got < 0 ? 0 : (size_t)got;
}

static bool tail_stands(const struct follower *follower, const struct input *input)
{
    char now[sizeof follower->tail];
    return pread(input->table.descriptor, now, follower->tail_size, (off_t)follower->tail_offset) ==
               (ssize_t)follower->tail_size &&
           !memcmp(now, follower->tail, follower->tail_size);
}

void follower_open(struct follower *follower, const struct input *input)
{
    /* Without inotify the spout still looks twice a second. */
    *follower = (struct follower){.watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    inotify_add_watch(follower->watch, input->followed_path, IN_MODIFY | IN_MOVE_SELF);
    struct stat status;
    if (fstat(input->table.descriptor, &status))
        return;
    follower->was_cut = (uint64_t)status.st_size < input->table.dialect.header_bytes;
    note_tail(follower, input, (uint64_t)status.st_size);
}

void follower_close(struct follower *follower)
{
    if (follower->watch >= 0)
        close(follower->watch);
    follower->watch = -1;
}

enum follow_news follower_check(struct follower *follower, const struct input *input)
{
    for (char events[4096]; read(follower->watch, events, sizeof events) > 0;)
        ;
    struct stat open_file, named_file;
    if (fstat(input->table.descriptor, &open_file))
        return FOLLOW_SAME;
    follower->was_cut |= !tail_stands(follower, input);
    note_tail(follower, input, (uint64_t)open_file.st_size);
    if (follower->was_cut)
        return has_header(input->followed_path) ? FOLLOW_REFILLED : FOLLOW_EMPTIED;
    bool is_another = !stat(input->followed_path, &named_file) &&
                      (named_file.st_ino != open_file.st_ino || named_file.st_dev != open_file.st_dev);
    return is_another && has_header(input->followed_path) ? FOLLOW_REPLACED : FOLLOW_SAME;
}
