/* An inverted index from 32-bit keys to blocks of record numbers.
 *
 * Keys are hashes, and two that collide share a block. That offers a few more candidates and never loses
 * one, and it keeps a slot to 8 bytes. Most blocks have one member, which sits in the slot itself; a larger
 * block is a list in an arena, [count, members...], that doubles as it fills. A zeroed table is empty. */
#pragma once

#include "common/base/prefetch.h"
#include "common/containers/array.h"
#include "common/containers/tag_table.h"

#define BLOCK_IS_LIST 0x80000000u
#define BLOCK_LEAST_WORDS 4

struct block_table {
    struct tag_table keys; /* a value is a record + 1, or BLOCK_IS_LIST | a list's place in fours of words */
    u32_array arena;
    uint32_t vacant[32]; /* by log2 of their size, the outgrown lists: each holds the next one's value */
};

/* Oldest member first. Good until the table changes. */
struct block {
    const uint32_t *members;
    uint32_t count;
};

void block_table_free(struct block_table *table);

/* Takes the record out of a block whose members are ascending. */
void block_table_remove(struct block_table *table, uint32_t key, uint32_t record);

/* For block_table_add: moves a full block to a list with room, and returns the list. */
uint32_t *block_table_enlarge(struct block_table *table, struct tag_slot *slot);

static inline uint32_t *block_table_list(const struct block_table *table, uint32_t value)
{
    return table->arena.items + (size_t)(value & ~BLOCK_IS_LIST) * BLOCK_LEAST_WORDS;
}

/* tag_table_reserve() on `keys` comes before these, with room for the keys to be added. */
static inline struct tag_slot *block_table_slot(const struct block_table *table, uint32_t key)
{
    return tag_table_seek(&table->keys, tag_table_home(&table->keys, key), key);
}

/* A block of one is returned in `*lone`. */
static inline struct block block_table_get(const struct block_table *table, uint32_t key, uint32_t *lone)
{
    uint32_t value = block_table_slot(table, key)->value;
    *lone = value - 1;
    if (!(value & BLOCK_IS_LIST))
        return (struct block){lone, value != 0};
    const uint32_t *list = block_table_list(table, value);
    return (struct block){list + 1, list[0]};
}

static inline void block_table_add(struct block_table *table, uint32_t key, uint32_t record)
{
    struct tag_slot *slot = block_table_slot(table, key);
    if (!slot->value) {
        tag_table_fill(&table->keys, slot, key, record + 1);
        return;
    }
    uint32_t *list = slot->value & BLOCK_IS_LIST ? block_table_list(table, slot->value) : NULL;
    if (!list || !(list[0] & (list[0] + 1)))
        list = block_table_enlarge(table, slot);
    list[++list[0]] = record;
}

/* Reaching a block takes two cache misses. Start the first well ahead, and the second a little ahead. */
static inline void block_table_prefetch_slot(const struct block_table *table, uint32_t key)
{
    tag_table_prefetch(&table->keys, key);
}

static inline void block_table_prefetch_list(const struct block_table *table, uint32_t key)
{
    uint32_t value = block_table_slot(table, key)->value;
    if (value & BLOCK_IS_LIST)
        prefetch(block_table_list(table, value));
}
