/* What a run of records will do to the index, worked out before any block is touched so that the cache
 * misses can be started ahead of time. */
#pragma once

#include "bolts/blocking/lexicon.h"
#include "common/containers/block_table.h"

struct step {
    struct block_table *table;
    uint32_t key;
};

struct plan {
    ARRAY(struct step) steps; /* for each record, the blocks to read and then the blocks to join */
    u32_array members;        /* for each record, the members known without a step: those of heads */
};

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
        memcpy(members, lexicon_term(lexicon, term->entry)->head, TERM_HEAD * sizeof *members);
    else
        *members = term->entry;
    plan->members.count += min_u32(term->count, TERM_HEAD);
}
