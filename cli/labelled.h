/* Reading files of records outside a topology, for their ids and their truth. */
#pragma once

#include "common/truth.h"
#include "spout/whole.h"

struct column_flags {
    char *id, *truth;
    struct text_list ignore;
    bool prefix_ids;
};

/* Entries of an option table, for a command whose settings begin with a `struct column_flags`. */
// clang-format off
#define COLUMN_FLAGS                                                                                         \
    {"id", OPTION_TEXT, offsetof(struct column_flags, id), .value_name = "COL",                              \
     .help = "the id column (default: as for doppel run)"},                                                  \
    {"truth", OPTION_TEXT, offsetof(struct column_flags, truth), .value_name = "COL",                        \
     .help = "the column that says which records are one entity; Febrl's ids need none"},                    \
    {"prefix_ids", OPTION_BOOL, offsetof(struct column_flags, prefix_ids),                                   \
     .help = "ids are FILE:id, for inputs whose ids collide"}
// clang-format on

/* Zeroed, it is empty. */
struct labelled {
    struct schema schema;
    struct text_pool ids; /* by record number */
    struct truth truth;
};

/* `visit`, unless it is NULL, gets each batch with its PART_TERMS. Free the records even after a failure. */
int labelled_read(struct labelled *records, const struct text_list *paths, const struct column_flags *flags,
                  batch_visitor *visit, void *context, struct error *error);
void labelled_free(struct labelled *records);
