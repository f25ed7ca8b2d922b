/* How the cluster bolt gets its memory back at a start. */
#pragma once

#include "bolts/cluster/state.h"

/* Loads what no replay of the records brings: KEY_CLUSTERS, the stable ids, KEY_PAIRS, KEY_REJECTED_LINKS and
 * the spout's KEY_DECISIONS and KEY_AGES. */
int cluster_restore(struct bolt *bolt, struct error *error);

/* Saves or loads what the replay would add to that, except for the ids. */
void cluster_snapshot(struct bolt *bolt, struct snapshot *snapshot);
/* Reads from Redis the ids of the records that a snapshot covered, if events need them and they are missing.
 */
int cluster_fetch_ids(struct cluster_state *state, struct error *error);
