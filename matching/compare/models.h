/* What tells sibling products and sister firms apart: model numbers, sizes, and words such as "north" or
 * "black". */
#pragma once

#include "matching/compare/level.h"

/* The field is FACT_MODEL's. `a` and `b` are all the cells of the two records, since a number may stand among
 * the other record's words with other punctuation. */
struct agreement compare_models(struct field field, const struct cell *a, const struct cell *b);
