/* How the cluster bolt gets its memory back at a start. */
#pragma once

#include "bolts/cluster/grouping.h"
#include "common/bolt.h"

/* Loads the clusters, the links, the doubts and the decisions, which no replay brings. */
int cluster_restore(struct grouping *grouping, const struct bolt_context *context, struct error *error);

/* Saves or loads what the replay would add to that. `ids` gets those of the loaded records, if anyone listens
 * to events. */
void cluster_snapshot(struct grouping *grouping, struct text_pool *ids, const struct bolt_context *context,
                      struct snapshot *snapshot);
