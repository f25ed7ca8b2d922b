/* Takes the score bolt's pairs, and says which links hold: those whose records share a cluster.
 *
 * The links that hold are passed on. One that joins nothing is stored among the rejected links, with the
 * conflicts, and counts as support when the next link between the two clusters comes. */
#pragma once

#include "bolts/cluster/state.h"

/* Adds a pair to the new edges, unless one of its records is deleted. */
void links_add(struct cluster_state *state, const struct match *pair);
/* Merges the clusters that the new edges join, and then does as links_pass_on. */
void links_try(struct cluster_state *state, struct batch *output);
/* Passes on or rejects each new edge, as the clusters stand. */
void links_pass_on(struct cluster_state *state, struct batch *output);

/* Groups the records' clusters afresh, and says which older links have ceased to hold, or have come to. */
void links_regroup(struct cluster_state *state, const u32_array *records, struct batch *output);

/* The pairs that are added between these two replace all the others: see common/tuples/revision.h. At the end
 * every cluster is grouped afresh, and the links that hold are passed on as a revision too. An
 * amendment's pairs replace none, and only their own clusters are grouped afresh. */
void links_begin_revision(struct cluster_state *state, bool only_amends);
int links_end_revision(struct cluster_state *state, struct batch *output, struct error *error);
