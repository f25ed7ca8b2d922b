/* What blocking tells pair generation (PART_BLOCKS): for each new record, its terms and the earlier
 * records that it must meet. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"

/* From these numbers of records on, the bounded search changes its effort in both bolts. */
#define LARGE_STATE (1u << 16)
#define VERY_LARGE_STATE (1u << 20)

/* Set in a term's id by the bounded search, if a rarer term of the same cell recurs too. Words of one cell
 * often go together, so sharing such a term adds little to sharing the rarer one. */
#define TERM_IS_DEPENDENT 0x80000000u
/* The blocking bolt sends a term's text with the first two records that have it. Terms come rarest first, so
 * the texts are those of an entry's first terms. The published algorithms send a text only once. */
#define TERM_NAMED_TIMES 2

/* Term ids count from 0 in order of first appearance, so an id that the reader has not seen is the next. */
struct blocked_record {
    uint32_t record;
    uint32_t term_count;   /* distinct */
    uint32_t member_count; /* in no order, with repeats; each is a place: see shard.h */
    uint32_t text_words;   /* the texts of terms, with a NUL after each, padded to whole words */
    uint32_t words[];      /* term ids, then that text, then members */
};

static inline const char *blocked_new_terms(const struct blocked_record *blocked)
{
    return (const char *)(blocked->words + blocked->term_count);
}

static inline const uint32_t *blocked_members(const struct blocked_record *blocked)
{
    return blocked->words + blocked->term_count + blocked->text_words;
}

/* The entry after `blocked` in a part, the first if that is NULL, or NULL at the end. */
static inline const struct blocked_record *blocked_next(const struct buffer *blocks,
                                                        const struct blocked_record *blocked)
{
    size_t offset =
        blocked ? (size_t)((const char *)(blocked_members(blocked) + blocked->member_count) - blocks->bytes)
                : 0;
    return offset < blocks->size ? (const void *)(blocks->bytes + offset) : NULL;
}

/* For a reader, before it indexes anything by the entry's numbers: whether there is a text for each term id
 * from `known_terms` to its highest, and whether its members are all places that the reader has. */
bool blocked_names_new_terms(const struct blocked_record *blocked, size_t known_terms);
bool blocked_members_are_below(const struct blocked_record *blocked, uint32_t limit);
