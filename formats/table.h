/* The one way to read a table: CSV or JSON Lines, in any encoding and perhaps gzipped, from a file or a pipe.
 *
 *     struct table table;
 *     int result = table_open(&table, path, &reading, error);
 *     if (!result)
 *         result = table_each_row(&table, visit, NULL, context, error);
 *     table_close(&table);
 *
 * A caller that must not wait, or must resume where it left off, drives a reader itself: see reader.h. */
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

/* Unless the row has a `problem`, it has a UTF-8 cell for each column. It is good until the call returns. */
typedef int row_visitor(void *context, const struct row *row, struct error *error);
typedef int pause_visitor(void *context, struct error *error);

/* Visits each data row that is not blank, as soon as it has come whole. `pause`, unless it is NULL, is called
 * before each wait for a pipe, so that answers can be written out. A visitor that returns nonzero stops the
 * walk, which returns the same. */
int table_each_row(const struct table *table, row_visitor *visit, pause_visitor *pause, void *context,
                   struct error *error);
