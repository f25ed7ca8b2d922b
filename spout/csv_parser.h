/* CSV as people write it: RFC 4180, with any line end, and with blanks around cells ignored, which covers
 * Febrl's space after each comma. A quote inside a cell that does not start with one is just a character. */
#pragma once

#include <stdbool.h>

#include "spout/row.h"

struct csv_dialect {
    char separator;
    size_t column_count; /* 0 while the header is being read */
};

/* The comma, semicolon or tab that the first line has most of, outside quotes. */
char csv_guess_separator(const char *text, size_t size);

/* Reads the row at the start of `text`. False if that needs more text, which cannot happen when `is_all`
 * says that there is no more. `size` is not 0.
 *
 * A stray quote must not swallow the rows after it. So where a quoted cell runs over a line end and the
 * row then turns out wrong, the first line alone is returned, with its problem. */
bool csv_parse_row(const char *text, size_t size, bool is_all, struct csv_dialect dialect, struct row *row);
