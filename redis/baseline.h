/* The baseline: the clusters as the last complete run reported them. changes.csv is the difference from it.
 *
 * It goes by ages, which updates leave alone. KEY_BASELINE maps a record's age to that of its cluster's
 * oldest record, which itself has no field. KEY_DEPARTED maps the id of each record that was in the baseline
 * and has since been deleted to its age, because the id may have named a cluster.
 *
 * If the baseline's clusters had stable ids, KEY_CHANGED_IDS takes the place of KEY_DEPARTED. It maps such an
 * id to its successor, to NO_CLUSTER_ID if its records have all gone, or to itself if records of another
 * cluster have moved into it. */
#pragma once

#include "common/containers/dictionary.h"
#include "redis/state.h"

struct baseline {
    u32_array clusters; /* by age, for the state's first `baseline_records` */
    struct dictionary departed;
    u32_array departed_ages;
};

/* Fills in a zeroed baseline. Free it even after a failure. */
int baseline_load(struct store *store, const struct state *state, struct baseline *baseline,
                  struct error *error);
void baseline_free(struct baseline *baseline);

/* Notes a deletion, if the id may have named a cluster of the baseline. */
void baseline_write_departure(struct buffer *writes, const struct state *state, const char *id, uint32_t age);
/* After an erasure an id stays only if it names a cluster of the baseline, which changes.csv has yet to list
 * as removed. `ages` has the age of each id's record, or UINT32_MAX if it had none; it is overwritten. */
int baseline_write_erasures(struct store *store, const struct text_list *ids, uint32_t *ages,
                            struct buffer *writes, struct error *error);

/* The writes that replace the baseline with `clusters`, which has a cluster for each of the state's ages. */
void baseline_write(struct buffer *writes, const struct state *state, const struct baseline *former,
                    const u32_array *clusters, uint64_t rules);
