/* The bounded candidate search: at a fixed cost for each record, earlier ones that share something telling
 * with it. Unlike the exact index, it promises nothing.
 *
 * A record meets others in the heads of its terms, and in three kinds of block: that of a term while it is
 * still rare, that of each two of its rarest terms, and that of all its terms together. A block of two terms
 * that chance alone would fill twice over is skipped. Any other keeps its newest members, since it overflows
 * only where one entity has many records. */
#pragma once

#include "bolts/blocking/plan.h"

struct bounded_index {
    uint32_t cap; /* members of a block */
    uint64_t skipped;
};

/* `terms` are the record's, rarest first. Plans a step for each of its blocks, to be both read and joined. */
void bounded_plan(struct bounded_index *index, const struct lexicon *lexicon, const struct record_term *terms,
                  uint32_t count, uint32_t record, struct plan *plan);
