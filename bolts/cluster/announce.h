/* Turns what happens to the clusters into events, counters and writes. */
#pragma once

#include "bolts/cluster/state.h"

/* Announces the grouping's changes, and empties them. */
void announce_changes(struct cluster_state *state, struct batch *output);
/* The record has had its links, so its cluster is known. */
void announce_record(struct cluster_state *state, uint32_t record, struct batch *output);
/* Call it at the end of each piece. */
void announce_writes(struct cluster_state *state, struct batch *output);
