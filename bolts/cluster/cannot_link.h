/* Columns in which two different values mean two entities: those that the user names, and those that hold
 * CPFs, where only valid ones count. A cluster carries its members' value, so no chain gets round them. */
#pragma once

#include "bolts/cluster/forest.h"
#include "common/containers/snapshot.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

/* Hashes, with 0 for no value. */
struct apart_values {
    uint64_t own;
    uint64_t cluster; /* at a cluster's root */
};

struct apart_column {
    uint32_t field; /* SCHEMA_NONE for the rows of reference lists, which each have a value of their own */
    bool named;
    uint32_t filled, valid;            /* of its first values, which tell whether it holds CPFs */
    ARRAY(struct apart_values) values; /* by record, up to the last that has one */
};

struct cannot_link {
    const struct schema *schema;
    ARRAY(struct apart_column) columns;
    struct buffer terms;
};

int cannot_link_open(struct cannot_link *rules, const struct schema *schema, const struct text_list *named,
                     bool find_cpfs, struct error *error);
void cannot_link_close(struct cannot_link *rules);

/* Reads the values of a record that is in the cluster with this root. */
void cannot_link_add(struct cannot_link *rules, const struct record *record, uint32_t root);
/* Keeps the record apart from every other that is given here. */
void cannot_link_add_reference(struct cannot_link *rules, uint32_t record, uint32_t root);
/* Saves or loads what those two have read. `forest` gives the clusters that the loaded values belong to. */
void cannot_link_snapshot(struct cannot_link *rules, struct forest *forest, struct snapshot *snapshot);
/* Whether a record that is only looked up may join the cluster. */
bool cannot_link_admits(struct cannot_link *rules, const struct record *record, uint32_t root);

/* These two take roots. */
bool cannot_link_forbids(const struct cannot_link *rules, uint32_t a, uint32_t b);
void cannot_link_join(struct cannot_link *rules, uint32_t a, uint32_t b);

/* Makes the record a cluster of its own again. `wipe` also forgets its values. */
void cannot_link_isolate(struct cannot_link *rules, uint32_t record, bool wipe);
