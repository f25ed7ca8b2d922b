/* Finds the matches of a record without storing it. */
#pragma once

#include "matching/matcher/state.h"

/* Appends the links of one of `rows`, with `number` for their later record. `candidates` are stored records
 * that the caller has found, and gets the matcher's own too. The matcher must have a model. */
void look_up(const struct matcher *matcher, struct workspace *workspace, const struct raw_values *rows,
             uint32_t row, uint32_t number, u32_array *candidates, match_array *links);
