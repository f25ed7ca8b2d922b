/* Standard input, or another pipe. The spout reads it from a spool, which the supervisor fills.
 *
 * After a crash a pipe is sent again. Its stored rows are then skipped as repeats, and its updates keep their
 * records' ages. But a record that it deletes and adds back would come out younger than before, which moves
 * cluster ids and CPF verdicts; and rows without ids would all be added again. So in those two cases the
 * position has a digest of the text before it, and a pipe that begins with all of that text goes on from
 * there. The spool keeps the text until that is settled. Any other pipe without ids may be an edited file, so
 * enough of it is gathered for edited_file.h. */
#include <zlib.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "spout/sources/sources.h"
#include "spout/spool.h"

#define MOST_BYTES_COMPARED ((uint64_t)1 << 30)
/* A live pipe must not be held up. So the text to compare must come this fast, after a moment to get going.
 */
#define LEAST_BYTES_A_SECOND 1e6
#define GRACE_SECONDS 2
#define AMPLE_ROW_BYTES 512

struct piped {
    uint64_t digest, digested; /* of the text up to that offset; the digest is 0 if none is kept */
    double waiting_since;
    bool is_another; /* it is known not to begin with the last pipe's text */
};

static int pipe_open(struct input *input, const char *path, struct error *error)
{
    (void)path;
    input->own = memory_zeroed(1, sizeof(struct piped));
    input->spool = spool_new(&input->table);
    return spool_fill(input->spool, error); /* with the text that showed the dialect */
}

static void pipe_close(struct input *input)
{
    spool_free(input->spool);
}

static ssize_t supply(void *context, uint64_t offset, char *room, size_t size, enum text_end *end,
                      struct error *error)
{
    struct input *input = context;
    ssize_t got = spool_read(input->spool, offset, room, size, end);
    return got < 0 ? error_system(error, STATUS_FAILED, "cannot read %s", input->table.name) : got;
}

/* CRC-32 beside Adler-32. Unlike a file's hash, these can go on from their stored value without the text. */
static uint64_t add_to_digest(uint64_t digest, const char *text, size_t size)
{
    return crc32_z(digest >> 32, (const Bytef *)text, size) << 32 |
           adler32_z((uint32_t)digest, (const Bytef *)text, size);
}

static void start_digest(struct input *input)
{
    struct piped *piped = input->own;
    piped->digest =
        input->context.keeps_state && (input->id_column == SCHEMA_NONE || input->source->delete_when.count);
    piped->digested = input->table.dialect.header_bytes;
    for (size_t i = 0; piped->digest && i < input->table.columns.count; i++) {
        const char *name = input->table.columns.items[i];
        piped->digest = add_to_digest(piped->digest, name, strlen(name) + 1);
    }
}

static uint64_t digest_up_to(struct input *input, uint64_t offset)
{
    struct piped *piped = input->own;
    char text[1 << 16];
    for (ssize_t got = 1; piped->digest && piped->digested < offset && got > 0;
         piped->digested += (size_t)got) {
        got =
            spool_peek(input->spool, piped->digested, text, min_size(sizeof text, offset - piped->digested));
        piped->digest = got > 0 ? add_to_digest(piped->digest, text, (size_t)got) : 0;
    }
    return piped->digest;
}

/* Whether it is worth waiting for the text to go past `offset`. */
static bool is_awaited(struct input *input, uint64_t offset)
{
    struct piped *piped = input->own;
    enum text_end end;
    uint64_t come = spool_gather(input->spool, offset, &end);
    if (piped->waiting_since == 0)
        piped->waiting_since = clock_seconds();
    return come <= offset && end == TEXT_OPEN &&
           clock_seconds() - piped->waiting_since < GRACE_SECONDS + (double)come / LEAST_BYTES_A_SECOND;
}

/* Sets `*same` if the pipe begins with all the text that was before `last` in an earlier pipe. */
static int compare_with_last(struct input *input, struct position last, bool *same)
{
    struct piped *piped = input->own;
    if (spool_released(input->spool) >= last.offset && last.offset > piped->digested) {
        *same = true; /* as a spout of this command found before it was restarted */
        return 0;
    }
    bool may_wait = is_awaited(input, last.offset);
    enum text_end end;
    uint64_t come = spool_gather(input->spool, last.offset, &end);
    char edge[3] = ""; /* the last byte of that text and the next: a row must end there */
    spool_peek(input->spool, last.offset - 1, edge, 2);
    if (!strpbrk(edge, "\r\n") && !(come == last.offset && end == TEXT_ENDED))
        return may_wait ? SEEK_LATER : 0;
    *same = digest_up_to(input, last.offset) == last.digest;
    return 0;
}

static int start_afresh(struct input *input, struct error *error)
{
    start_digest(input);
    return file_seek_with(input, supply, &(struct resumption){0}, &(bool){0}, error);
}

static int pipe_seek(struct input *input, const struct resumption *from, bool *same, struct error *error)
{
    struct piped *piped = input->own;
    struct source_position last = from->committed ? *from->committed : (struct source_position){0};
    start_digest(input);
    bool goes_on = from->is_from_this_command, has_ids = input->id_column != SCHEMA_NONE,
         rereads = input_rereads(input);
    bool is_comparable = has_ids ? from->is_latest && !rereads : last.counts.rows >= FEWEST_ROWS_SENT_AGAIN;
    bool may_be_last = piped->digest && last.counts.digest && is_comparable && !piped->is_another &&
                       last.counts.offset <= MOST_BYTES_COMPARED;
    if (!goes_on && may_be_last && compare_with_last(input, last.counts, &goes_on) == SEEK_LATER)
        return SEEK_LATER;
    if (!goes_on) {
        piped->is_another = true;
        uint64_t enough = max_size(2 * last.counts.offset, AMPLE_ROW_BYTES * from->records);
        return !has_ids && from->records && is_awaited(input, min_size(enough, MOST_BYTES_COMPARED))
                   ? SEEK_LATER
                   : start_afresh(input, error);
    }
    if (rereads && !from->is_from_this_command) {
        *same = true; /* so its rows get the numbers that they had */
        return start_afresh(input, error);
    }
    *piped = (struct piped){last.counts.digest, .digested = last.counts.offset};
    last.counts.digest = 0; /* the reader has none for a pipe */
    return file_seek_with(input, supply,
                          &(struct resumption){&last, .is_from_this_command = from->is_from_this_command},
                          same, error);
}

static struct source_position pipe_position(struct input *input)
{
    struct source_position position = file_position(input);
    position.counts.digest = digest_up_to(input, position.counts.offset);
    return position;
}

static int pipe_descriptor(const struct input *input)
{
    return spool_descriptor(input->spool);
}

static void pipe_acknowledge(struct input *input, const struct source_position *position)
{
    spool_release(input->spool, position->counts.offset);
}

static struct source_lag pipe_lag(struct input *input)
{
    return (struct source_lag){.bytes = spool_bytes_after(input->spool, input->reader.position.offset)};
}

const struct source_type pipe_source = {
    .open = pipe_open,
    .close = pipe_close,
    .seek = pipe_seek,
    .poll = file_poll,
    .advance = file_advance,
    .position = pipe_position,
    .descriptor = pipe_descriptor,
    .acknowledge = pipe_acknowledge,
    .lag = pipe_lag,
};
