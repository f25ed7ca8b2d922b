/* The flat hash table under every large index: open addressing, 8 bytes a slot.
 *
 * A slot holds 32 bits of a key's hash (its tag) and a value that is never 0. The tag's high bits choose
 * the slot, so growing needs no keys and sweeps memory in order. Keys that share a tag are the caller's
 * to tell apart. A zeroed table is empty; reserve before the first search. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "common/base/numbers.h"
#include "common/base/prefetch.h"

struct tag_slot {
    uint32_t tag, value;
};

struct tag_table {
    struct tag_slot *slots;
    uint32_t capacity, count;
};

void tag_table_grow(struct tag_table *table, size_t more);
void tag_table_free(struct tag_table *table);
/* Empties a filled slot. Others may move. */
void tag_table_remove(struct tag_table *table, struct tag_slot *slot);

/* Makes room for `more` keys. Slots stay where they are until those have been added. */
static inline void tag_table_reserve(struct tag_table *table, size_t more)
{
    if ((table->count + more) * 4 >= (size_t)table->capacity * 3)
        tag_table_grow(table, more);
}

static inline struct tag_slot *tag_table_home(const struct tag_table *table, uint32_t tag)
{
    return &table->slots[scale_u32(tag, table->capacity)];
}

/* Starts fetching the slots that a search for the tag begins with. */
static inline void tag_table_prefetch(const struct tag_table *table, uint32_t tag)
{
    prefetch(tag_table_home(table, tag));
    prefetch((const char *)tag_table_home(table, tag) + 64);
}

static inline struct tag_slot *tag_table_after(const struct tag_table *table, struct tag_slot *slot)
{
    return ++slot == table->slots + table->capacity ? table->slots : slot;
}

/* From `slot` on, the first slot with `tag`, or else the empty one where it belongs. */
static inline struct tag_slot *tag_table_seek(const struct tag_table *table, struct tag_slot *slot,
                                              uint32_t tag)
{
#ifdef __SSE2__
    /* No processor can predict where a search ends, so eight slots are tried at once. */
    const __m128i wanted = _mm_set1_epi64x(tag); /* the tag, or a value of 0 */
    for (; table->slots + table->capacity - slot > 8; slot += 8) {
        const __m128i *two = (const void *)slot;
        __m128i hits[4];
        for (size_t i = 0; i < 4; i++)
            hits[i] = _mm_cmpeq_epi32(_mm_loadu_si128(two + i), wanted);
        unsigned mask = (unsigned)_mm_movemask_epi8(
            _mm_packs_epi16(_mm_packs_epi32(hits[0], hits[1]), _mm_packs_epi32(hits[2], hits[3])));
        if (mask)
            return slot + __builtin_ctz(mask) / 2;
    }
#endif
    while (slot->value && slot->tag != tag)
        slot = tag_table_after(table, slot);
    return slot;
}

/* `slot` is the empty one that a seek for `tag` returned. */
static inline void tag_table_fill(struct tag_table *table, struct tag_slot *slot, uint32_t tag,
                                  uint32_t value)
{
    *slot = (struct tag_slot){tag, value};
    table->count++;
}
