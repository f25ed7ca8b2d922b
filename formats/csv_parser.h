/* CSV as people write it: RFC 4180, with any line end, and with blanks around cells ignored, which covers
 * Febrl's space after each comma. A quote inside a cell that does not start with one is just a character,
 * and so is one that more of the cell follows. */
#pragma once

#include "formats/row.h"

enum quoting {
    QUOTING_DOUBLE,    /* "say ""hi""" */
    QUOTING_SINGLE,    /* 'O''Neil' */
    QUOTING_BACKSLASH, /* "say \"hi\"" */
    QUOTING_NONE,
    QUOTING_COUNT,
};

/* A separator that no line holds, so that each is one cell. */
#define CSV_NO_SEPARATOR '\n'

struct csv_dialect {
    char separator;
    enum quoting quoting;
    /* A row fits if it has `least_cells`, and nothing in those past `most_cells`. Both are 0 until the
     * header is known. */
    size_t least_cells, most_cells;
};

static inline bool csv_row_fits(const struct row *row, struct csv_dialect dialect)
{
    return row->starts.count >= dialect.least_cells &&
           (row->starts.count <= dialect.most_cells || row_filled_width(row) <= dialect.most_cells);
}

/* Reads the row at the start of `text`. False if that needs more text, which cannot happen when `is_all`
 * says that there is no more. `size` is not 0.
 *
 * A stray quote must not swallow the rows after it. So where a quoted cell runs over a line end and the
 * row then turns out wrong, the first line alone is returned, with its problem. */
bool csv_parse_row(const char *text, size_t size, bool is_all, struct csv_dialect dialect, struct row *row);
