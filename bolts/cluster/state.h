/* What the cluster bolt remembers. */
#pragma once

#include "bolts/cluster/grouping.h"
#include "bolts/cluster/moves.h"
#include "bolts/cluster/stable_ids.h"
#include "common/bolt.h"
#include "common/tuples/revision.h"
#include "redis/clusters.h"

enum cluster_counter {
    CLUSTER_MERGES,
    CLUSTER_REJECTED_LINKS,
    CLUSTER_SPLITS
};

struct cluster_state {
    struct grouping grouping;
    const struct bolt_context *context;
    uint64_t *counters;

    /* The edges from `first_new_edge` on came with the record `in_hand`, and have not been tried. They wait
     * for the last of that record's matches, which may come in a later piece. */
    size_t first_new_edge;
    uint32_t in_hand;
    bool is_revising, only_amends;
    struct revision revision;
    uint32_t published; /* the clusters of the records before this one may be in use: see sweep.h */

    struct stable_ids *stable_ids; /* NULL if the clusters go by their oldest records' ids */

    /* Writes that wait for the end of the piece, so that they take few commands. */
    cluster_pointer_array pointers;
    match_array rejected;

    /* Only if anyone listens to events. */
    struct text_pool ids; /* by record */
    uint32_t covered;     /* how many records came from a snapshot, which has no ids */
    struct moves moves;   /* empty unless the context asks for them, and with stable ids */

    struct text_pool queries; /* the records that are being looked up, packed */
};
