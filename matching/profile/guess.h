/* The role that one column suggests, by its header and its own values. */
#pragma once

#include "matching/profile/header.h"
#include "matching/profile/survey.h"

/* Whether the values leave the header's suggestion standing. */
bool guess_confirms(struct hint hint, const struct column_survey *column);

/* From the values alone. `all_rows` counts the rows that were not sampled too. */
enum role guess_role(const struct column_survey *column, uint32_t all_rows);

/* Whether its dates or years go as far back as births do. */
bool guess_holds_births(const struct column_survey *column);

static inline double guess_variety(const struct column_survey *column)
{
    return column->filled ? (double)column->distinct / column->filled : 0;
}
