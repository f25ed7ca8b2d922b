/* The one way to read a table's rows:
 *
 *     struct table table;
 *     int result = table_open(&table, path, &reading, error);
 *     if (!result)
 *         result = reader_each_row(&table, visit, NULL, context, error);
 *     table_close(&table);
 *
 * A caller that must not wait, or must resume where it left off, drives a `struct reader` itself. */
#pragma once

#include <sys/types.h>

#include "common/containers/dictionary.h"
#include "common/containers/hash.h"
#include "formats/table.h"

struct position {
    uint64_t offset; /* of the next row */
    uint64_t line;   /* on which the next row starts, from 1 */
    uint64_t rows;   /* data rows before it */
    uint64_t digest; /* of a file's bytes before it, to know the same file again */
};

enum read_result {
    READ_FAILED = -1,
    READ_ROW,
    READ_WAIT, /* a live input has no whole row yet */
    READ_BUSY, /* it has passed over much text that holds no row; ask again at once */
    READ_END,
};

enum text_end {
    TEXT_OPEN, /* more may come */
    TEXT_ENDED,
    TEXT_CUT, /* no more will come, though it may have stopped in the middle of a row */
};

/* Copies up to `size` bytes of text from `offset`, and returns how many, or -1. When it returns 0, `*end`
 * says whether more text may come. */
typedef ssize_t text_supplier(void *context, uint64_t offset, char *room, size_t size, enum text_end *end,
                              struct error *error);

struct reader {
    const struct table *table;
    text_supplier *supply;
    void *supply_context;
    struct position position; /* its digest is brought up to date by reader_position */
    struct row row;
    struct buffer window; /* the input's bytes; the next row starts at `at` */
    size_t at, digested;
    enum text_end end;
    double stalled_at; /* since when a live input's next row has had an open quote; or 0 */
    struct running_hash *digest;
    struct decoder *decoder; /* of a file that needs one; offsets and the digest are then those of its text */
    struct dictionary keys;  /* of JSON Lines */
    struct buffer converted; /* the row's text, if it was Windows-1252 */
    /* The caller may set these before it reads. */
    bool rejects_overlong; /* a line past the limit is a row with a problem, and not a failure */
    bool is_within_line;   /* the position is inside such a line, whose rest is to be passed over */

    bool is_overlong; /* the current row is such a line */
    bool warned_of_quotes, warned_of_order;
};

/* Puts a reader, zeroed or open, at the first byte, with the header yet to come. The text comes from
 * `supply`, or if that is NULL, from the table's own descriptor. */
void reader_open(struct reader *reader, const struct table *table, text_supplier *supply, void *context);
void reader_close(struct reader *reader);

/* Moves a reader that has just been opened to the first data row. */
int reader_skip_header(struct reader *reader, struct error *error);

/* Moves a reader that has just been opened to `position`. `*same` is false if a file no longer holds the
 * bytes that were read before it; the reader must then be opened again. */
int reader_resume(struct reader *reader, struct position position, bool *same, struct error *error);

/* Puts the next row that is not blank in `reader->row`, and stays before it until reader_advance. Unless it
 * has a problem, it is UTF-8 and has a cell for each of the input's columns. */
enum read_result reader_peek(struct reader *reader, struct error *error);
void reader_advance(struct reader *reader);

struct position reader_position(struct reader *reader);

/* After READ_END: whether the text was cut in the middle of a row. */
static inline bool reader_has_leftover(const struct reader *reader)
{
    return reader->at < reader->window.size;
}

/* Unless the row has a `problem`, it has a UTF-8 cell for each column. It is good until the call returns. */
typedef int row_visitor(void *context, const struct row *row, struct error *error);
typedef int pause_visitor(void *context, struct error *error);

/* Visits each data row that is not blank, as soon as it has come whole. `pause`, unless it is NULL, is called
 * before each wait for a pipe, so that answers can be written out. A visitor that returns nonzero stops the
 * walk, which returns the same. */
int reader_each_row(const struct table *table, row_visitor *visit, pause_visitor *pause, void *context,
                    struct error *error);
