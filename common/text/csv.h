/* The CSV that doppel writes, in result files and in Redis: RFC 4180, commas, UTF-8. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "common/containers/buffer.h"

/* Appends one cell, in quotes if it needs them, with no comma. */
void csv_append_cell(struct buffer *out, const char *text, size_t length);

/* As csv_append_cell, but text that a spreadsheet would run as a formula gets an apostrophe before it.
 * Numbers and phone numbers stay as they are. */
void csv_append_inert_cell(struct buffer *out, const char *text);

/* A score from 0 to 1, to six decimals and without trailing zeros: "0.4", "1". */
void csv_append_score(struct buffer *out, double score);

/* The score as csv_append_score rounds it. */
static inline uint32_t csv_millionths(double score)
{
    return (uint32_t)lround(score * 1e6);
}

/* Whether the row has just so many cells, and none has quotes or would get any, or an apostrophe, from the
 * functions above. Such a row can be copied as it is. It may say no of a row that could. */
bool csv_row_is_plain(const char *row, size_t length, size_t cell_count);

/* Appends a row of the cells in `packed`, each of which has a NUL after it. */
void csv_append_packed_row(struct buffer *out, const char *packed, size_t size);

/* Appends the cells of one row that csv_append_cell wrote, each with a NUL after it. Returns how many. */
size_t csv_unpack_row(struct buffer *out, const char *row, size_t length);
