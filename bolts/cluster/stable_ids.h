/* Stable ids: a cluster's id belongs to no record, so it outlives any of them.
 *
 * Each record carries the id of its cluster. When clusters have changed, their records carry ids that no
 * longer fit, and those are settled by one rule, whatever the cause was:
 *
 * 1. An id goes to the cluster that has most of the records which carry it; among equals, the oldest of them.
 * 2. A cluster that gets several keeps the oldest, which becomes the successor of the others.
 * 3. A cluster that gets none has a new one.
 *
 * An update deletes a record before its new version comes, and a rebuild takes every cluster apart. Both
 * would look like splits. So the ids are held until the batch's last new version has come, or the rebuild has
 * ended. */
#pragma once

#include "bolts/cluster/forest.h"
#include "common/bolt.h"
#include "redis/cluster_ids.h"

/* Zeroed, it is that of an empty state. */
struct stable_ids {
    u64_array carried; /* by record; NO_CLUSTER_ID for a new one until it is settled */
    uint64_t last_id, stored_last_id;
    uint64_t baseline_last_id; /* changes.csv must hear of what happens to the ids up to this */
    enum pending_ids pending;
    uint32_t stored, announced; /* how many records have their ids in Redis, and have had a `record` event */
    uint32_t held_until;        /* nothing is settled until so many records have arrived */
    u32_array touched;          /* records whose clusters have changed */
    u64_array released;         /* the ids that deleted records carried */
};

/* Where settled ids go. `record_ids` is NULL if nobody listens to events. */
struct id_outlet {
    struct batch *output;
    const struct text_pool *record_ids;
};

int stable_ids_restore(struct stable_ids *ids, struct store *store, uint32_t records, struct error *error);
void stable_ids_free(struct stable_ids *ids);

/* Call it with each piece, before its records are deleted or added. */
void stable_ids_begin_piece(struct stable_ids *ids, const struct forest *forest, const struct batch *input);
/* Says that the record's cluster has gained or lost records. */
void stable_ids_touch(struct stable_ids *ids, uint32_t record);
/* Settles the ids of the changed clusters, and of the records below `arrived`, unless they are held. */
void stable_ids_settle(struct stable_ids *ids, struct forest *forest, uint32_t arrived,
                       struct id_outlet outlet);
/* Call it once all the batch's records have arrived. */
void stable_ids_end_batch(struct stable_ids *ids, struct forest *forest, struct id_outlet outlet);
