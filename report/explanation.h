/* Why two stored records match, or why not. */
#pragma once

#include <jansson.h>

#include "redis/state.h"

/* Returns NULL after an error. The object has:
 *   ids          the two, the earlier record first
 *   facts        for each fact that either has: its name, both values as compared, the agreement, and its
 * bits against a stranger and against the closest rival rival        who else the two are most likely to be:
 * "stranger", "relative" and so on prior, moved, total   each with the same two sums; `moved` is there only
 * if the address counts as one move probability, ground   ground is "weights", "same_if_equal" or "identical"
 *   link         "holds", "refused" or "none", with link_score unless none
 *   same_cluster */
json_t *explanation_make(struct store *store, const struct state *state, const char *id_a, const char *id_b,
                         struct error *error);
