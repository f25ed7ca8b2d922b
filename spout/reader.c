#include "spout/reader.h"

#include <unistd.h>

#include "common/numbers.h"

#define READ_BYTES ((size_t)256 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void reader_open(struct reader *reader, const struct input *input)
{
    *reader = (struct reader){
        .input = input, .dialect = input->dialect, .position.line = 1, .digest = running_hash_new()};
}

void reader_close(struct reader *reader)
{
    row_free(&reader->row);
    buffer_free(&reader->window);
    running_hash_free(reader->digest);
    *reader = (struct reader){0};
}

static size_t unread(const struct reader *reader)
{
    return reader->window.size - reader->at;
}

static void pass_bytes(struct reader *reader, size_t size)
{
    reader->at += size;
    reader->position.offset += size;
}

struct position reader_position(struct reader *reader)
{
    if (reader->at > reader->digested)
        running_hash_add(reader->digest, reader->window.bytes + reader->digested,
                         reader->at - reader->digested);
    reader->digested = reader->at;
    reader->position.digest = reader->input->spool ? 0 : running_hash_value(reader->digest);
    return reader->position;
}

/* Returns how many bytes came, or -1. With none, `reader->end` says whether more ever will. */
static ssize_t refill(struct reader *reader, struct error *error)
{
    const struct input *input = reader->input;
    size_t kept = unread(reader);
    uint64_t offset = reader_position(reader).offset + kept;
    if (reader->at)
        memmove(reader->window.bytes, reader->window.bytes + reader->at, kept);
    reader->window.size = kept;
    reader->at = reader->digested = 0;

    char *room = buffer_reserve(&reader->window, READ_BYTES);
    enum spool_end end = input->spool ? spool_end(input->spool) : SPOOL_ENDED;
    ssize_t got = input->spool ? (ssize_t)spool_read(input->spool, offset, room, READ_BYTES)
                               : pread(input->descriptor, room, READ_BYTES, (off_t)offset);
    if (got < 0)
        return error_system(error, STATUS_FAILED, "cannot read %s", input->name);
    reader->window.size += (size_t)got;
    reader->end = got ? SPOOL_OPEN : end;
    return got;
}

static int pass_to(struct reader *reader, uint64_t offset, struct error *error)
{
    if (reader->input->spool)
        reader->position.offset = offset;
    while (reader->position.offset < offset) {
        ssize_t got = refill(reader, error);
        if (got <= 0)
            return (int)got;
        pass_bytes(reader, min_size(unread(reader), offset - reader->position.offset));
    }
    return 0;
}

int reader_skip_header(struct reader *reader, struct error *error)
{
    reader->position.line += reader->input->header_lines;
    return pass_to(reader, reader->input->header_bytes, error);
}

int reader_resume(struct reader *reader, struct position position, bool *same, struct error *error)
{
    if (pass_to(reader, position.offset, error))
        return -1;
    *same = reader->position.offset == position.offset && reader_position(reader).digest == position.digest;
    reader->position = position;
    return 0;
}

static void pass_row(struct reader *reader)
{
    pass_bytes(reader, reader->row.size);
    reader->position.line += reader->row.line_count;
}

void reader_advance(struct reader *reader)
{
    pass_row(reader);
    reader->position.rows++;
}

static bool parse_row(struct reader *reader)
{
    const size_t mark_size = strlen(BYTE_ORDER_MARK);
    if (!reader->position.offset && unread(reader) >= mark_size &&
        !memcmp(reader->window.bytes, BYTE_ORDER_MARK, mark_size))
        pass_bytes(reader, mark_size);
    if (!unread(reader))
        return false;
    const char *text = reader->window.bytes + reader->at;
    if (!reader->dialect.column_count)
        reader->dialect.separator = csv_guess_separator(text, unread(reader));
    return csv_parse_row(text, unread(reader), reader->end == SPOOL_ENDED, reader->dialect, &reader->row);
}

enum read_result reader_peek(struct reader *reader, struct error *error)
{
    for (;;) {
        bool parsed = parse_row(reader);
        if ((parsed ? reader->row.length : unread(reader)) > ROW_MOST_BYTES + 1)
            return error_set(error, STATUS_USAGE,
                             "%s:%llu: the line is longer than the limit of %zu MB; is this a CSV file?",
                             reader->input->name, (unsigned long long)reader->position.line,
                             ROW_MOST_BYTES >> 20);
        if (parsed && (reader->row.problem || row_filled_width(&reader->row)))
            return READ_ROW;
        if (parsed) {
            pass_row(reader);
            continue;
        }
        if (reader->end != SPOOL_OPEN)
            return READ_END;
        ssize_t got = refill(reader, error);
        if (got < 0)
            return READ_FAILED;
        if (!got && reader->end == SPOOL_OPEN)
            return READ_WAIT;
    }
}
