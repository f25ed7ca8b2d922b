/* A CSV result file. It takes the place of the old one whole, or not at all. Under `no_csv` its rows go
 * nowhere. */
#pragma once

#include "common/base/file.h"
#include "report/sections.h"

struct csv_file {
    struct new_file file;
    struct buffer pending;
    bool raw, is_within_row;
};

/* Opens `name` in the results' folder. `header` is its first line, or NULL for the caller to write that. */
int csv_file_open(struct csv_file *table, const struct results *results, const char *name, const char *header,
                  struct error *error);

/* Keeps the file if `result` is 0, and otherwise the old one. Returns `result`, or -1 if writing failed. */
int csv_file_close(struct csv_file *table, int result, struct error *error);

/* Users' text, which stays text in a spreadsheet unless the results are raw. */
void csv_file_text(struct csv_file *table, const char *text);
/* One or more cells that need no quotes and no guard: see csv_row_is_plain. */
void csv_file_plain(struct csv_file *table, const char *cells, size_t length);
void csv_file_id(struct csv_file *table, const struct results *results, uint32_t record);
/* The id of the record's cluster. */
void csv_file_cluster_id(struct csv_file *table, const struct results *results, uint32_t record);
void csv_file_number(struct csv_file *table, uint64_t number);
void csv_file_score(struct csv_file *table, double score);
void csv_file_end_row(struct csv_file *table);
