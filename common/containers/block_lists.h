/* The blocks that do not fit in a block table's buckets: see block_table.h, which is all that uses this.
 *
 * A block of one member sits in its key's slot. A larger one is a list in an arena, [count, members...], that
 * doubles as it fills. A zeroed struct is empty. */
#pragma once

#include "common/base/prefetch.h"
#include "common/containers/array.h"
#include "common/containers/tag_table.h"

#define BLOCK_IS_LIST 0x80000000u
#define BLOCK_LEAST_WORDS 4

struct block_lists {
    struct tag_table keys; /* a value is a record + 1, or BLOCK_IS_LIST | a list's place in fours of words */
    u32_array arena;
    uint32_t vacant[32]; /* by log2 of their size, the outgrown lists: each holds the next one's value */
};

/* Oldest member first. */
struct block {
    const uint32_t *members;
    uint32_t count;
};

void block_lists_free(struct block_lists *lists);

/* Takes the record out of a block whose members are ascending. */
void block_lists_remove(struct block_lists *lists, uint32_t key, uint32_t record);

/* For block_lists_append: moves a full block to a list with room, and returns the list. */
uint32_t *block_lists_enlarge(struct block_lists *lists, struct tag_slot *slot);

static inline uint32_t *block_lists_at(const struct block_lists *lists, uint32_t value)
{
    return lists->arena.items + (size_t)(value & ~BLOCK_IS_LIST) * BLOCK_LEAST_WORDS;
}

/* The key's slot, or the empty one where it belongs. `keys` must have been reserved. */
static inline struct tag_slot *block_lists_slot(const struct block_lists *lists, uint32_t key)
{
    return tag_table_seek(&lists->keys, tag_table_home(&lists->keys, key), key);
}

/* The block that a slot's value stands for. A block of one is returned in `*lone`. */
static inline struct block block_lists_get(const struct block_lists *lists, uint32_t value, uint32_t *lone)
{
    if (!(value & BLOCK_IS_LIST)) {
        *lone = value - 1;
        return (struct block){lone, value != 0};
    }
    const uint32_t *list = block_lists_at(lists, value);
    return (struct block){list + 1, list[0]};
}

/* Adds a member to the block of a filled slot. */
static inline void block_lists_append(struct block_lists *lists, struct tag_slot *slot, uint32_t record)
{
    uint32_t *list = slot->value & BLOCK_IS_LIST ? block_lists_at(lists, slot->value) : NULL;
    if (!list || !(list[0] & (list[0] + 1)))
        list = block_lists_enlarge(lists, slot);
    list[++list[0]] = record;
}

/* Starts fetching the list of a slot's value, if it has one. */
static inline void block_lists_prefetch(const struct block_lists *lists, uint32_t value)
{
    prefetch(value & BLOCK_IS_LIST ? (const void *)block_lists_at(lists, value) : lists);
}
