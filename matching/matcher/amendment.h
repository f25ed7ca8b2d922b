/* In a large state one model differs little from the last, and judging every kept pair again would hold up
 * the stream for next to no change. There a training amends: the links stay, and the kept pairs that now
 * match are added to them. */
#pragma once

#include "matching/matcher/state.h"

/* Whether the new model clearly rejects at most one link in a thousand, and adds few, going by a sample. */
bool amendment_will_do(const struct matcher *matcher);

/* Adds to the kept pairs. `said` gets struct matches: see common/tuples/revision.h. */
void amendment_make(struct matcher *matcher, struct buffer *said);
