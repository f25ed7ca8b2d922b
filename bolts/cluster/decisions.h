/* Makes the clusters agree with people's decisions. */
#pragma once

#include "bolts/cluster/state.h"

/* Takes those of the batch. */
void cluster_take_decisions(struct cluster_state *state, const struct batch *input, struct batch *output);
/* Applies the decisions that have waited for this record, which has now had its links. */
void cluster_apply_decisions(struct cluster_state *state, uint32_t record, struct batch *output);
