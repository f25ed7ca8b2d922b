/* Finds the dialect and the header of a CSV table. */
#pragma once

#include "formats/csv_parser.h"
#include "formats/sample.h"

/* The `evidence` that one reliable sign of a header gives. Anything less is only a hint. */
#define HEADER_SIGN 2

struct header {
    struct csv_dialect dialect; /* with no widths yet */
    struct row row;             /* with no text if the sample has no row yet */
    uint64_t line;
    uint64_t rival_line; /* of another row that could as well be the header, or 0 */
    bool may_be_title;   /* a blank line parts it from the next row, which could be the header */
    bool has_titles;     /* there are rows above it */
    bool titles_are_odd; /* no blank line or padding sets those rows apart from the table */
    int evidence;        /* above 0 if it reads like names, and below 0 if it reads like a record */
    size_t rows_below, rows_that_fit;
};

/* `separator` is 0, and `quoting` QUOTING_COUNT, to try them all. With `is_first_row` only the dialect is
 * sought. Release the result with row_free. */
void header_find(struct sample sample, char separator, enum quoting quoting, bool is_first_row,
                 struct header *header);
