/* A file that is followed, as by tail -F: it is read as it grows, and when it is replaced or cut short, its
 * new content is read from the header on. Any rows that had not been read by then come first, from the
 * rotated file. */
#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "spout/layout.h"
#include "spout/sources/rotation.h"
#include "spout/sources/sources.h"

#define LOOK_MICROSECONDS 100000

struct follower {
    char *path;
    int watch; /* readable when the file has changed */
    /* The file's last bytes at the last look. While they stand, it has only grown. */
    char tail[256];
    size_t tail_size;
    uint64_t tail_offset;
    bool was_cut, is_replaced;
    struct position reached; /* in the open file */
};

static bool has_header(const char *path)
{
    char start[1 << 16];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = file < 0 ? 0 : read(file, start, sizeof start);
    if (file >= 0)
        close(file);
    return got > 0 && (got == sizeof start || memchr(start, '\n', (size_t)got));
}

/* Why it is too early to open the file, or NULL. Any other fault is left for the opening to report. */
static const char *reason_to_wait(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return errno == ENOENT ? "is not there yet; waiting for it" : NULL;
    bool is_unfinished = S_ISREG(status.st_mode) && !access(path, R_OK) && !has_header(path);
    return is_unfinished ? "has no header yet; waiting for one" : NULL;
}

static void await_header(const char *path)
{
    for (const char *reason, *said = NULL; (reason = reason_to_wait(path)); usleep(LOOK_MICROSECONDS))
        if (reason != said)
            log_info("%s %s", path, said = reason);
}

static int refuse_decoding(const struct table *table, struct error *error)
{
    if (table->pipe || !dialect_needs_decoding(&table->dialect))
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "%s needs decoding, so it cannot be followed; pipe it in: tail -c +1 -f FILE | doppel run -",
        table->name);
}

static int follow_open(struct input *input, const char *path, struct error *error)
{
    await_header(path);
    if (file_source.open(input, path, error) || refuse_decoding(&input->table, error))
        return -1;
    if (input->table.pipe)
        return 0;
    struct follower *follower = input->own = memory_zeroed(1, sizeof *follower);
    *follower = (struct follower){memory_format("%s", path), .watch = -1};
    input->size = 0;
    return 0;
}

static void follow_close(struct input *input)
{
    if (input->own)
        free(((struct follower *)input->own)->path);
}

static void note_tail(struct follower *follower, int file, uint64_t file_size)
{
    follower->tail_offset = file_size - min_size(file_size, sizeof follower->tail);
    ssize_t got = pread(file, follower->tail, sizeof follower->tail, (off_t)follower->tail_offset);
    follower->tail_size = got < 0 ? 0 : (size_t)got;
}

static bool tail_stands(const struct follower *follower, int file)
{
    char now[sizeof follower->tail];
    return pread(file, now, follower->tail_size, (off_t)follower->tail_offset) ==
               (ssize_t)follower->tail_size &&
           !memcmp(now, follower->tail, follower->tail_size);
}

/* The name is looked at before the file is read, so that the last rows of a renamed file are not missed. */
static ssize_t supply(void *context, uint64_t offset, char *room, size_t size, enum text_end *end,
                      struct error *error)
{
    const struct table *table = &((struct input *)context)->table;
    struct follower *follower = ((struct input *)context)->own;
    for (char events[4096]; read(follower->watch, events, sizeof events) > 0;)
        ;
    struct stat open_file, named_file;
    if (fstat(table->descriptor, &open_file))
        return error_system(error, STATUS_FAILED, "cannot read %s", table->name);
    follower->was_cut |= (uint64_t)open_file.st_size < table->dialect.header_bytes ||
                         !tail_stands(follower, table->descriptor);
    note_tail(follower, table->descriptor, (uint64_t)open_file.st_size);
    bool is_another = !stat(follower->path, &named_file) &&
                      (named_file.st_ino != open_file.st_ino || named_file.st_dev != open_file.st_dev);
    follower->is_replaced = (follower->was_cut || is_another) && has_header(follower->path);
    *end = follower->is_replaced ? TEXT_CUT : TEXT_OPEN;
    ssize_t got = follower->was_cut ? 0 : pread(table->descriptor, room, size, (off_t)offset);
    return got < 0 ? error_system(error, STATUS_FAILED, "cannot read %s", table->name) : got;
}

/* Opens whatever file has the name now. The input's key stays, so that the state keeps one position for the
 * name, wherever a link of that name points. */
static int reopen(struct input *input, const char *path, const struct schema *schema, struct error *error)
{
    table_close(&input->table);
    if (table_open(&input->table, path, &input->source->reading, error) ||
        refuse_decoding(&input->table, error))
        return -1;
    return layout_bind(input, schema, error);
}

/* Goes on from `position` in a rotated file. That one does not grow, and at its end counts as replaced. */
static int read_rest(struct input *input, const char *path, struct position position,
                     const struct schema *schema, bool *same, struct error *error)
{
    struct follower *follower = input->own;
    log_info("%s was rotated before all of it was read, so the rest comes from %s", follower->path, path);
    follower->is_replaced = true;
    table_close(&input->table);
    if (table_open(&input->table, path, &input->source->reading, error) ||
        layout_bind(input, schema, error) ||
        file_resume(input, NULL, &(struct source_position){position, ""}, same, error))
        return -1;
    input->reader.rejects_overlong = true;
    return 0;
}

/* A spout that restarts inherits the file that the supervisor opened. That is the right one, even if it has
 * been renamed, unless this command has since committed a position in its successor. */
static int follow_seek(struct input *input, const struct resumption *from, bool *same, struct error *error)
{
    struct follower *follower = input->own;
    /* Where the reading stopped, in a file that may have had more rows. One that was renamed while it was
     * open has been read to its end. */
    struct position left = follower->was_cut ? follower->reached : (struct position){0};
    bool is_first = !follower->is_replaced, is_current = is_first;
    if (is_first && from->is_from_this_command &&
        file_resume(input, NULL, from->committed, &is_current, error))
        return -1;
    if (!is_current && has_header(follower->path) && reopen(input, follower->path, from->schema, error))
        return -1;
    if (is_first && from->committed) {
        if (file_resume(input, NULL, from->committed, &is_current, error))
            return -1;
        left = is_current ? left : from->committed->counts;
    }
    if (follower->watch >= 0)
        close(follower->watch);
    *follower = (struct follower){follower->path, .watch = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    inotify_add_watch(follower->watch, follower->path, IN_MODIFY | IN_MOVE_SELF);
    char *rest = left.rows ? rotation_find_rest(follower->path, &input->source->reading, left) : NULL;
    int result = rest ? read_rest(input, rest, left, from->schema, same, error)
                      : file_seek_with(input, supply, from, same, error);
    free(rest);
    return result;
}

static struct source_position follow_position(struct input *input)
{
    struct source_position position = file_position(input);
    ((struct follower *)input->own)->reached = position.counts;
    return position;
}

static int follow_descriptor(const struct input *input)
{
    return ((const struct follower *)input->own)->watch;
}

static bool follow_is_replaced(const struct input *input)
{
    return ((const struct follower *)input->own)->is_replaced;
}

static struct source_lag follow_lag(struct input *input)
{
    struct stat status;
    uint64_t size = fstat(input->table.descriptor, &status) ? 0 : (uint64_t)status.st_size;
    return (struct source_lag){.bytes = size - min_size(size, input->reader.position.offset)};
}

const struct source_type followed_source = {
    .open = follow_open,
    .close = follow_close,
    .seek = follow_seek,
    .poll = file_poll,
    .advance = file_advance,
    .position = follow_position,
    .descriptor = follow_descriptor,
    .lag = follow_lag,
    .is_replaced = follow_is_replaced,
};
