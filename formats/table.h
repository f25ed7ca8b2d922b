/* An open table: CSV or JSON Lines, in any encoding and perhaps gzipped, from a file or a pipe. reader.h
 * reads its rows. */
#pragma once

#include "formats/dialect.h"

struct table {
    char *name; /* for messages: the path as typed, or "stdin" */
    struct text_list columns;
    struct dialect dialect; /* its `header_line` is 0 for JSON Lines, and for CSV with no header */
    int descriptor;
    struct decoder *pipe;         /* gives a pipe's text; NULL for a regular file, which can be read again */
    _Atomic bool *turned_western; /* a row was read as Windows-1252, by this process or a forked one */
};

/* Reads enough of the input to know its dialect and columns, which on a pipe means waiting for the header.
 * `path` "-" is standard input. Close the table even after a failure. */
int table_open(struct table *table, const char *path, const struct reading *reading, struct error *error);
void table_close(struct table *table);

/* How it has been read, for report.json. */
json_t *table_dialect_to_json(const struct table *table);
