#include "spout/follow.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "spout/columns.h"

int follow_begin(struct input *input, struct error *error)
{
    if (input->spool)
        return 0;
    if (input->form.is_gzip || input->form.encoding)
        return error_set(
            error, STATUS_USAGE,
            "%s needs decoding, so it cannot be followed; pipe it in: tail -c +1 -f FILE | doppel run -",
            input->name);
    input->followed_path = memory_format("%s", input->name);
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

/* The key stays, so that the state keeps one position for the name, wherever a link of that name points. */
static int reopen(struct input *input, const struct reading *reading, const struct schema *schema,
                  struct error *error)
{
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

int follower_open(struct follower *follower, struct input *input, const struct reading *reading,
                  const struct schema *schema, struct error *error)
{
    /* Without inotify the spout still looks twice a second. */
    *follower = (struct follower){.watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    inotify_add_watch(follower->watch, input->followed_path, IN_MODIFY | IN_MOVE_SELF);
    if (has_header(input->followed_path))
        return reopen(input, reading, schema, error);
    struct stat status;
    follower->was_cut =
        !fstat(input->descriptor, &status) && (uint64_t)status.st_size < input->form.header_bytes;
    return 0;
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
    if (fstat(input->descriptor, &open_file))
        return FOLLOW_SAME;
    follower->was_cut |= (uint64_t)open_file.st_size < follower->size;
    follower->size = (uint64_t)open_file.st_size;
    if (follower->was_cut)
        return has_header(input->followed_path) ? FOLLOW_REFILLED : FOLLOW_EMPTIED;
    bool is_another = !stat(input->followed_path, &named_file) &&
                      (named_file.st_ino != open_file.st_ino || named_file.st_dev != open_file.st_dev);
    return is_another && has_header(input->followed_path) ? FOLLOW_REPLACED : FOLLOW_SAME;
}
