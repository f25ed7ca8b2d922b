/* The record store: each record's normalized cells, held once, and which input it came from. A zeroed store
 * is empty. */
#pragma once

#include "common/base/prefetch.h"
#include "matching/records/packed.h"

enum record_flag {
    RECORD_LIVE = 1,    /* it has not been deleted */
    RECORD_HELD = 2,    /* its cells are here; a shard holds only some, and none is held during the warm-up */
    RECORD_COUNTED = 4, /* it is among the counts */
    RECORD_COPY = 8,    /* when it was counted, an earlier record had the same cells */
};

#define RECORD_FLAG_BITS 8

/* An unbroken run of records from one input. */
struct stretch {
    uint32_t first, end;
};

struct record_store {
    struct buffer cells; /* the packed records */
    u64_array places;    /* by record: where it begins, above its flags */
    u32_array firsts;    /* of each stretch */
    u32_array inputs;    /* of each stretch */
    uint32_t fact_count, live_count;
};

void record_store_free(struct record_store *store);

/* Gives the next record its number, and no cells. */
void record_store_add(struct record_store *store, bool is_live, uint32_t input);
/* Gives cells to a live record that has none. Pointers to other records do not outlive this. */
void record_store_hold(struct record_store *store, uint32_t record, packed_record cells, size_t size);
/* Wipes the record's cells, if it has any. */
void record_store_release(struct record_store *store, uint32_t record);
void record_store_delete(struct record_store *store, uint32_t record);
/* Drops every record's cells, so that they can be read again into so many facts. */
void record_store_clear(struct record_store *store, uint32_t fact_count);

struct stretch record_store_stretch(const struct record_store *store, uint32_t record);
uint32_t record_store_input(const struct record_store *store, uint32_t record);

static inline uint32_t record_store_count(const struct record_store *store)
{
    return (uint32_t)store->places.count;
}

static inline bool record_is(const struct record_store *store, uint32_t record, enum record_flag flag)
{
    return store->places.items[record] & flag;
}

static inline void record_mark(struct record_store *store, uint32_t record, unsigned flags)
{
    store->places.items[record] |= flags;
}

static inline void record_unmark(struct record_store *store, uint32_t record, unsigned flags)
{
    store->places.items[record] &= ~(uint64_t)flags;
}

/* Whether the record is held and is not a copy. */
static inline bool record_is_distinct(const struct record_store *store, uint32_t record)
{
    return (store->places.items[record] & (RECORD_HELD | RECORD_COPY)) == RECORD_HELD;
}

/* The record must be held. The pointer is good until another record is. */
static inline packed_record record_store_get(const struct record_store *store, uint32_t record)
{
    return (packed_record)store->cells.bytes + (store->places.items[record] >> RECORD_FLAG_BITS);
}

/* Reaching a record's cells takes two cache misses. These start the first and the second. */
static inline void record_store_prefetch_place(const struct record_store *store, uint32_t record)
{
    prefetch(&store->places.items[record]);
}

static inline void record_store_prefetch(const struct record_store *store, uint32_t record)
{
    for (size_t line = 0; line < 3 && record_is(store, record, RECORD_HELD); line++)
        prefetch(record_store_get(store, record) + 64 * line);
}
