/* What blocking tells pair generation (PART_BLOCKS): for each new record, its terms and the earlier
 * records that it must meet. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"

/* Term ids count from 0 in order of first appearance, so an id that the reader has not seen is the next. */
struct blocked_record {
    uint32_t record;
    uint32_t term_count;   /* distinct */
    uint32_t member_count; /* in no order, with repeats; each is a place: see shard.h */
    uint32_t text_words;   /* the text of the terms that are new, NUL after each, padded to whole words */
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
