/* Why two records match, or why not: how the model weighs them, line by line. */
#pragma once

#include <jansson.h>

#include "matching/matcher/state.h"

/* Takes two held records, and `written` has their raw values in the same order. All bits come as two sums,
 * `stranger` and `rival`. The object has:
 *
 * - `facts`: a line for each column, or for columns that tell one fact together. It has a `name`, both
 *   `values` as they were written, an `agreement` and `bits`. A value that is taken apart, as a full name is,
 *   also has `parts`, with a line for each. Its bits are then their sum, and its agreement their farthest.
 * - `rival`: who else the two are most likely to be: "stranger", "relative" and so on.
 * - `prior`, `total`, and `moved` if the address counts as one move.
 * - `correction`, if people's answers add to the total or take from it.
 * - `probability`, and its `ground`: "weights", "same_if_equal", "identical" or "forbidden".
 * - `rule`, with "same_if_equal": the column, or the joined columns, in which the two are equal. */
json_t *explanation_make(const struct matcher *matcher, const uint32_t records[2],
                         const struct raw_values *written);
