/* How the cluster bolt gets its memory back at a start. */
#pragma once

#include "bolts/cluster/grouping.h"
#include "common/bolt.h"

/* Loads the clusters, the links, the doubts and the decisions, which no replay brings. */
int cluster_restore(struct grouping *grouping, const struct bolt_context *context, struct error *error);

/* Saves or loads what the replay would add to that, but for the ids, which only a run with events keeps.
 * Returns how many records it has loaded. */
uint32_t cluster_snapshot(struct grouping *grouping, struct snapshot *snapshot);
/* Reads those of the first so many records from Redis. */
int cluster_fetch_ids(struct text_pool *ids, uint32_t records, const struct bolt_context *context,
                      struct error *error);
