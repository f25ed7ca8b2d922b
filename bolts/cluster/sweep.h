/* Warns when a new model changes many of the clusters that someone may already rely on: those of earlier
 * runs, and those that have gone out as events. */
#pragma once

#include "bolts/cluster/state.h"

/* Call it once a revision has regrouped all the records, and before its changes are announced. */
void sweep_check(struct cluster_state *state);
