/* What a run of records will do to the index, worked out before any block is touched so that the cache
 * misses can be started ahead of time. */
#pragma once

#include "bolts/blocking/lexicon.h"
#include "common/containers/block_table.h"

struct plan {
    uint32_t place;                 /* of the record that is being planned */
    block_visit_array reads, joins; /* of each record in turn */
    u32_array members; /* of each record in turn: those of its terms' heads, which are in no block */
};

static inline void plan_visit(const struct plan *plan, block_visit_array *visits, uint32_t key)
{
    *array_extend(visits, 1) = (struct block_visit){key, plan->place};
}

/* The block of two terms, whichever comes first. A single term's block has the term's hash as its key. */
static inline uint32_t pair_block_key(uint32_t hash, uint32_t other_hash)
{
    return hash + other_hash;
}

static inline void plan_read_head(struct plan *plan, const struct lexicon *lexicon,
                                  const struct record_term *term)
{
    uint32_t *members = array_reserve(&plan->members, TERM_HEAD);
    if (term->count > 1)
        memcpy(members, lexicon_term(lexicon, term)->head, TERM_HEAD * sizeof *members);
    else
        *members = term->entry;
    plan->members.count += min_u32(term->count, TERM_HEAD);
}
