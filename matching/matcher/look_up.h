/* Finds the stored records that match one, without storing it. */
#pragma once

#include "matching/matcher/ranking.h"

/* Looks up one of `rows`. With `wanted` at 0 it gives all the matches; otherwise so many of the best
 * candidates, whether they match or not. `candidates` are stored records that the caller has found, and gets
 * the matcher's own too. The matcher must have a model. */
void look_up(const struct matcher *matcher, struct workspace *workspace, const struct raw_values *rows,
             uint32_t row, uint32_t wanted, u32_array *candidates, struct ranked *ranked);
