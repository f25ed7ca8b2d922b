/* Takes some clusters apart and groups their records afresh: by their links, best first, and then by the
 * decisions that say `same`. Where a rule keeps such a decision from joining two whole clusters, its records
 * are joined first instead, before any link is tried. */
#pragma once

#include "bolts/cluster/grouping.h"

/* `members` are whole clusters, in ascending order. The differences are added to the grouping's changes. */
void regroup(struct grouping *grouping, const u32_array *members);

/* Each of these makes such a list, for the caller to free. */

/* The clusters of these records. */
u32_array regroup_list_clusters(struct grouping *grouping, const u32_array *records);
/* The record's cluster, and the nearest that edges lead to from there. */
u32_array regroup_list_around(struct grouping *grouping, uint32_t record);
/* Every record that has an edge or is not alone in its cluster. */
u32_array regroup_list_all(struct grouping *grouping);
