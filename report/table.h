/* A CSV result file. It takes the place of the old one whole, or not at all. Under `no_csv` its rows go
 * nowhere. */
#pragma once

#include "common/base/file.h"
#include "report/results.h"

struct table {
    struct new_file file;
    struct buffer pending;
    bool raw, is_within_row;
};

/* Opens `name` in the results' folder. `header` is its first line, or NULL for the caller to write that. */
int table_open(struct table *table, const struct results *results, const char *name, const char *header,
               struct error *error);

/* Keeps the file if `result` is 0, and otherwise the old one. Returns `result`, or -1 if writing failed. */
int table_close(struct table *table, int result, struct error *error);

/* Users' text, which stays text in a spreadsheet unless the results are raw. */
void table_text(struct table *table, const char *text);
void table_number(struct table *table, uint64_t number);
void table_score(struct table *table, double score);
void table_end_row(struct table *table);
