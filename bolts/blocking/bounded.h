/* The bounded candidate search: for each record, at a fixed cost, it finds earlier ones that share something
 * rare with it. Unlike the exact index, it may miss a pair.
 *
 * A record meets others in the heads of its terms, and in three kinds of block: that of a term while it is
 * still rare, that of each two of its rarest terms, and that of all its terms together. Only a block's newest
 * members are read. A block of two terms that chance alone would fill twice over is skipped.
 *
 * Joining a block takes memory for good, and reading one only takes a moment. So in a large state a record
 * reads the blocks of more terms than it joins. */
#pragma once

#include "bolts/blocking/plan.h"

struct bounded_index {
    uint32_t cap; /* the most members that are read of one block */
    uint64_t skipped;
};

/* `terms` are the record's, rarest first, and there is at least one. */
void bounded_plan(struct bounded_index *index, const struct lexicon *lexicon, const struct record_term *terms,
                  uint32_t count, bool is_stored, struct plan *plan);

/* Sets TERM_IS_DEPENDENT in the ids of those terms that it is true of. */
void bounded_mark_dependent(const struct record_term *terms, uint32_t count, uint32_t *ids);
