/* Columns in which two different values mean two entities: those that the user names, and those that hold
 * CPFs, where only valid ones count. A cluster carries its members' value, so no chain gets round a veto. */
#pragma once

#include "common/containers/array.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

/* Hashes, with 0 for no value. */
struct veto_values {
    uint64_t own;
    uint64_t cluster; /* at a cluster's root */
};

struct veto_column {
    uint32_t field;
    bool named;
    uint32_t filled, valid;           /* of its first values, which tell whether it holds CPFs */
    ARRAY(struct veto_values) values; /* by record, up to the last that has one */
};

struct vetoes {
    const struct schema *schema;
    ARRAY(struct veto_column) columns;
    struct buffer terms;
};

int vetoes_open(struct vetoes *vetoes, const struct schema *schema, const struct text_list *named,
                bool find_cpfs, struct error *error);
void vetoes_close(struct vetoes *vetoes);

/* Reads the values of a record that is in the cluster with this root. */
void vetoes_add(struct vetoes *vetoes, const struct record *record, uint32_t root);
/* Whether a record that is only looked up may join the cluster. */
bool vetoes_admit(struct vetoes *vetoes, const struct record *record, uint32_t root);

/* These two take roots. */
bool vetoes_forbid(const struct vetoes *vetoes, uint32_t a, uint32_t b);
void vetoes_join(struct vetoes *vetoes, uint32_t a, uint32_t b);

/* After a split: clear each member, wiping the one deleted, and then regroup each. */
void vetoes_clear(struct vetoes *vetoes, uint32_t record, bool wipe);
void vetoes_regroup(struct vetoes *vetoes, uint32_t record, uint32_t root);
