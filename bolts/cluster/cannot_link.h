/* Columns in which two different values mean two entities: those that the user names, and that of the
 * entity's own CPFs, where only valid ones count. A cluster carries its members' value, so no chain gets
 * round them.
 *
 * `arrived` is the number of records that have had all their links. Only their values say which column has
 * the CPFs, so that it does not matter how many more the batch has brought. */
#pragma once

#include "bolts/cluster/forest.h"
#include "bolts/cpf/finder.h"
#include "common/bolt.h"
#include "common/containers/snapshot.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

/* Hashes, with 0 for no value. */
struct apart_values {
    uint64_t own;
    uint64_t cluster; /* at a cluster's root */
};

enum apart_kind {
    APART_NAMED,
    APART_CPFS,      /* by its header */
    APART_CANDIDATE, /* it forbids only while the finder chooses it */
};

struct apart_column {
    uint32_t field; /* SCHEMA_NONE for the rows of reference lists, which each have a value of their own */
    enum apart_kind kind;
    ARRAY(struct apart_values) values; /* by record, up to the last that has one */
    u32_array parts; /* with APART_NAMED: the fields of its rule, of which `field` is the first */
};

struct cannot_link {
    const struct schema *schema;
    struct cpf_finder finder;
    ARRAY(struct apart_column) columns; /* the finder's candidates come first, in its order */
    struct buffer terms;
};

int cannot_link_open(struct cannot_link *rules, const struct bolt_context *context,
                     const struct text_list *named, bool find_cpfs, struct error *error);
void cannot_link_close(struct cannot_link *rules);

/* Reads the values of a record that is in the cluster with this root. */
void cannot_link_add(struct cannot_link *rules, const struct record *record, uint32_t root, uint32_t arrived);
/* Keeps the record apart from every other that is given here. */
void cannot_link_add_reference(struct cannot_link *rules, uint32_t record, uint32_t root);
/* Saves or loads what those two have read. `forest` gives the clusters that the loaded values belong to. */
void cannot_link_snapshot(struct cannot_link *rules, struct forest *forest, struct snapshot *snapshot);
/* Whether a record that is only looked up may join the cluster. */
bool cannot_link_admits(struct cannot_link *rules, const struct record *record, uint32_t root);

/* These two take roots. */
bool cannot_link_forbids(const struct cannot_link *rules, uint32_t a, uint32_t b, uint32_t arrived);
void cannot_link_join(struct cannot_link *rules, uint32_t a, uint32_t b);

/* Makes the record a cluster of its own again. `wipe` also forgets its values. */
void cannot_link_isolate(struct cannot_link *rules, uint32_t record, bool wipe);
