/* What the user has said of how a cluster's records become one. */
#pragma once

#include "common/tuples/schema.h"

enum merge_rule {
    MERGE_AUTO, /* the newest if a column says when, and otherwise the commonest */
    MERGE_COMMONEST,
    MERGE_NEWEST,
    MERGE_LONGEST,
    MERGE_SOURCE, /* that of the input which comes first in `source_order` */
    MERGE_ALL,
    MERGE_RULE_COUNT,
};

/* Ends with NULL. */
extern const char *const merge_rule_names[MERGE_RULE_COUNT + 1];

struct merge_settings {
    char *newest;             /* the column that says when a record was written, or NULL */
    int usual;                /* the enum merge_rule of the columns that have none of their own */
    struct text_list columns; /* columns and their rules, in turn */
    struct text_list source_order;
    bool provenance;
};

/* Gives each of the schema's fields its own rule, or MERGE_AUTO. `newest` gets that column's field, or
 * SCHEMA_NONE. A usage error names the option and what is wrong with it. */
int merge_rules_read(const struct merge_settings *settings, const struct schema *schema,
                     enum merge_rule *rules, uint32_t *newest, struct error *error);

/* The place in `source_order` of the first pattern that fits the input's path or file name; or their count.
 */
uint32_t merge_rank_source(const struct merge_settings *settings, const char *input);

/* Differs between settings that may merge the same records differently. */
uint64_t merge_settings_digest(const struct merge_settings *settings);
