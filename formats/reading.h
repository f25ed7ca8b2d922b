/* The reading options, which override the guesses about how an input is written. */
#pragma once

#include "common/text/text.h"

enum format {
    FORMAT_AUTO,
    FORMAT_CSV,
    FORMAT_JSON_LINES
};

extern const char *const quoting_choices[]; /* "auto", and then a word for each `enum quoting` */

/* Zeroed, it overrides nothing. The first part is the user's: see docs/reference/input.md. */
struct reading {
    enum format format;
    char *encoding, *separator;
    int quoting_choice; /* an index into quoting_choices */
    uint64_t header_line;
    bool no_header, pad_rows;
    struct text_list columns;

    /* For a command that reads one or two columns and has no use for the rest. A row may then have too few
     * cells, too many, or cells that are not UTF-8, and may repeat the header. An empty input has no rows. */
    bool is_lenient;
    /* Unless the header has a column of this name, in any case, there is no header: the input is a bare
     * list, with each line as the one cell of this column. On a pipe the first line is enough to decide. */
    const char *list_column;
};
