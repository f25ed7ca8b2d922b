/* Turns what happens to the clusters into events, counters and writes. */
#pragma once

#include "bolts/cluster/state.h"

/* Announces the grouping's changes, and empties them. */
void announce_changes(struct cluster_state *state, struct batch *output);
/* The record has had its links, so its cluster is known. */
void announce_record(struct cluster_state *state, uint32_t record, struct batch *output);
/* Gives the changed clusters their stable ids, if the state has those. Call it after each step that a batch
 * could end with, so that the ids do not depend on where the batches end. */
void announce_ids(struct cluster_state *state, struct batch *output);
/* Call it once all the batch's records have been announced. */
void announce_batch(struct cluster_state *state, struct batch *output);
/* Call it at the end of each piece. */
void announce_writes(struct cluster_state *state, struct batch *output);
