/* Takes deleted records out of their clusters. What is left of a cluster splits only where no link and no
 * decision holds it together.
 *
 * The cluster was connected, so each surviving member still has a way to some neighbour of a deleted record.
 * If those neighbours can all reach each other, nothing splits. They usually have links among themselves, so
 * the search for them ends after a few edges, however large the cluster is. */
#pragma once

#include "bolts/cluster/grouping.h"

/* Adds to the grouping's changes. `survivors` gets the other members of their clusters. */
void deletion_apply(struct grouping *grouping, const uint32_t *records, size_t count, u32_array *survivors);
