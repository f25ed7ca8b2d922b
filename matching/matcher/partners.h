/* Two records that match a third should match each other. So a record's partners are judged in pairs, which
 * either gives their cluster more links or shows that the record bridges two entities. Each function adds to
 * the kept pairs. */
#pragma once

#include "matching/matcher/state.h"

/* For each record from `first` to before `end`. One that has only one partner is judged against that one's.
 */
void partners_judge(struct matcher *matcher, uint32_t first, uint32_t end);

/* Judges a deleted record's partners in a chain, which can take the record's place between them. */
void partners_judge_survivors(struct matcher *matcher, uint32_t record);
