/* Places in a store that only grows, in four bytes each, though the store may pass 4 GB. They ascend, so the
 * high bits are kept once for each 2^32, in a list that is nearly always empty. A zeroed list is empty. */
#pragma once

#include "common/base/prefetch.h"
#include "common/containers/array.h"

struct offsets {
    u32_array lows;
    u32_array carries; /* for each multiple of 2^32, the number of the first offset that reaches it */
};

static inline uint32_t offsets_count(const struct offsets *offsets)
{
    return (uint32_t)offsets->lows.count;
}

/* It must not be less than the last. */
static inline void offsets_push(struct offsets *offsets, uint64_t offset)
{
    while (offset >> 32 > offsets->carries.count)
        array_push(&offsets->carries, offsets_count(offsets));
    array_push(&offsets->lows, (uint32_t)offset);
}

static inline uint64_t offsets_get(const struct offsets *offsets, uint32_t number)
{
    const u32_array *carries = &offsets->carries;
    uint64_t high = carries->count ? count_below_u32(carries->items, carries->count, number + 1) : 0;
    return high << 32 | offsets->lows.items[number];
}

/* Where the offsets are the ends of pieces that lie side by side from 0, these give a piece's start and its
 * size, which must be less than 2^32. */
static inline uint64_t offsets_start(const struct offsets *ends, uint32_t number)
{
    return number ? offsets_get(ends, number - 1) : 0;
}

static inline uint32_t offsets_size(const struct offsets *ends, uint32_t number)
{
    return ends->lows.items[number] - (number ? ends->lows.items[number - 1] : 0);
}

static inline void offsets_prefetch(const struct offsets *offsets, uint32_t number)
{
    prefetch(&offsets->lows.items[number]);
}

/* Keeps the first `count`, and the memory. */
static inline void offsets_truncate(struct offsets *offsets, uint32_t count)
{
    offsets->lows.count = count;
    offsets->carries.count = count_below_u32(offsets->carries.items, offsets->carries.count, count);
}

static inline void offsets_free(struct offsets *offsets)
{
    array_free(&offsets->lows);
    array_free(&offsets->carries);
}
