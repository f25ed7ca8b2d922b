/* A sparse record may fit two entities equally: a name and a town, where two people of that name live there.
 * Either choice would be a guess, so it joins neither. */
#pragma once

#include "bolts/cluster/grouping.h"

/* Whether the record is in a cluster by links that are no better than its link to another, which contradicts
 * that cluster but not the record. */
bool ambiguity_holds(struct grouping *grouping, uint32_t record);

/* Whether that is so for either record of any link from the edge `first` on. */
bool ambiguity_arises(struct grouping *grouping, size_t first);
