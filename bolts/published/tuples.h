/* The tuples that the published algorithms' bolts send each other in PART_OWN. */
#pragma once

#include "common/tuples/frame.h"
#include "common/tuples/pair.h"

/* Whole blocks, laid out as in blocks.h. */
extern const struct tuple_type rijoin_blocks;
/* Candidates, in order of the later record. A pair comes once for each term that its records share. */
extern const struct tuple_type rijoin_pairs;

/* A term travels as its position in the frequency table at that moment, so a higher number is a rarer term.
 * Each record's are in the order of its last sorting, which under RIJOIN+ may be out of date. */
struct rijoin_pair {
    struct pair_side later, earlier; /* the thesis's first and second record */
    uint32_t terms[];                /* the later record's, then the earlier one's */
};

static inline const uint32_t *rijoin_pair_earlier_terms(const struct rijoin_pair *pair)
{
    return pair->terms + pair->later.term_count;
}

static inline size_t rijoin_pair_bytes(const struct rijoin_pair *pair)
{
    return sizeof *pair + (pair->later.term_count + pair->earlier.term_count) * sizeof *pair->terms;
}

/* As pair_next. */
static inline const struct rijoin_pair *rijoin_pair_next(const struct buffer *pairs,
                                                         const struct rijoin_pair *pair)
{
    size_t offset = pair ? (size_t)((const char *)pair - pairs->bytes) + rijoin_pair_bytes(pair) : 0;
    return offset < pairs->size ? (const void *)(pairs->bytes + offset) : NULL;
}
