/* One row of an input, as a parser leaves it. */
#pragma once

#include <stdbool.h>

#include "common/containers/array.h"
#include "common/containers/buffer.h"

#define ROW_MOST_BYTES ((size_t)4 << 20)
#define ROW_EXCERPT_BYTES 1024
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What a row does to the record that has its id. */
enum row_effect {
    ROW_ADDS, /* whatever the spout's options say */
    ROW_REPLACES,
    ROW_DELETES,
    ROW_CLEARS, /* it has no id, and deletes all the records that its input has given */
};

struct row {
    const char *text; /* as it stands in the input, without its line end */
    size_t length;
    size_t size;           /* with the line end */
    uint32_t line_count;   /* more than 1 where a quoted cell holds line ends */
    uint64_t line, number; /* where it starts, and which data row it is; from 1, and set by the reader */
    bool is_untidy;        /* text follows a closing quote, which hints at another dialect */
    const char *problem;   /* why it cannot be read, or NULL */
    struct buffer cells;   /* each with a NUL after it */
    u32_array starts;      /* of each cell in `cells` */
    /* NULL but for a message, which has no line or number: where it is, and what serves if it has no id. */
    const char *place, *name;
    enum row_effect effect;
    u32_array unchanged; /* columns whose empty cells stand for what the record has already */
    /* NULL but for a deletion that only changes an id: a row that has just the new id. */
    struct row *successor;
    char wording[320]; /* room for a problem */
};

/* The first CR or LF, or `end`. */
const char *find_line_end(const char *at, const char *end);

/* Starts a row of one line, with no cells and no problem. */
void row_begin(struct row *row, const char *text);
/* The same, with `count` empty cells to be filled in any order: one that is still empty starts at 0. */
void row_begin_empty(struct row *row, const char *text, size_t count);
/* Sets its length and size. Unless `is_all`, it returns false if the text stops at `end` with no line end, or
 * with a CR that an LF may yet follow. */
bool row_end(struct row *row, const char *line_end, const char *end, bool is_all);

/* For a row that has the column already. `text` must not be one of its own cells. */
void row_set_cell(struct row *row, uint32_t column, const char *text);

/* Only the first problem counts. */
void row_set_problem(struct row *row, const char *format, ...) PRINTF_LIKE(2);
/* For a row past ROW_MOST_BYTES: says so in place of any other problem, and keeps only the start of its text.
 */
void row_set_overlong(struct row *row);
/* Gives it a problem, in place of any other, if it holds a NUL byte or is not UTF-8. False for the latter. */
bool row_check_text(struct row *row);
void row_free(struct row *row);

static inline const char *row_cell(const struct row *row, size_t column)
{
    return row->cells.bytes + row->starts.items[column];
}

/* How many cells there are up to the last that is not empty. */
static inline size_t row_filled_width(const struct row *row)
{
    size_t width = row->starts.count;
    while (width && !*row_cell(row, width - 1))
        width--;
    return width;
}

/* DOS programs end a file with a Ctrl-Z, which is no more of a row than an empty line is. */
static inline bool row_is_blank(const struct row *row)
{
    return (!row->problem && !row_filled_width(row)) || (row->length == 1 && *row->text == '\x1a');
}
