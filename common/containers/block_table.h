/* An inverted index from 32-bit keys to blocks of record numbers, in which a member takes four bytes and most
 * searches read one cache line.
 *
 * Keys are hashes, and two that collide share a block. That offers a few more candidates and never loses one.
 *
 * A bucket is a cache line with 15 entries, and serves `span` consecutive keys. Its place tells most of a
 * key, so an entry need only tell the rest, beside its record:
 *
 *     bucket = key / span        entry = key % span * limit + record        limit = 2^32 / span
 *
 * Records must be below `limit`, which is also the number of buckets. So the table grows with the highest
 * record, to at least 64 bytes for each: number the records without gaps. Nothing of a key is lost, so
 * growing is one sweep through memory. Where records have few keys, each bit that the table ignores of them
 * halves that least size, and doubles the collisions.
 *
 * When a bucket is full, its largest block moves out to a list, and stays there.
 *
 * A zeroed table is empty. Records join a block in ascending order. Any number of threads may use the
 * functions that take a const table, while none changes it. */
#pragma once

#include "common/containers/block_lists.h"

#define BUCKET_ENTRIES 15
/* The room, in members, that a search needs for the block of a bucket. */
#define BLOCK_ROOM 16

struct block_bucket {
    uint32_t entries[BUCKET_ENTRIES]; /* oldest first */
    /* The low 4 bits count the entries. The others are a Bloom filter of the keys that have moved out. */
    uint32_t state;
};

struct block_table {
    struct block_bucket *buckets; /* (limit >> ignored_bits) + 1 of them */
    uint32_t span, limit;
    uint32_t ignored_bits; /* the lowest of each key; set it while the table is empty */
    uint64_t span_inverse; /* 2^64 / span, rounded up, to divide by multiplying */
    uint64_t entry_count;  /* in all the buckets */
    struct block_lists lists;
};

void block_table_free(struct block_table *table);

static inline size_t block_table_bytes(const struct block_table *table)
{
    return table->limit ? ((size_t)(table->limit >> table->ignored_bits) + 1) * sizeof *table->buckets : 0;
}

/* Does nothing if the record is not in the block. */
void block_table_remove(struct block_table *table, uint32_t key, uint32_t record);

/* The members are in `room`, or else in the table until it changes. */
struct block block_table_get(const struct block_table *table, uint32_t key, uint32_t room[BLOCK_ROOM]);

static inline uint32_t block_table_bucket_of(const struct block_table *table, uint32_t key)
{
    return (uint32_t)((unsigned __int128)table->span_inverse * (key >> table->ignored_bits) >> 64);
}

/* Starts fetching the key's bucket. Call it well ahead of the key's use. */
static inline void block_table_prefetch(const struct block_table *table, uint32_t key)
{
    if (table->buckets)
        prefetch(&table->buckets[block_table_bucket_of(table, key)]);
}

/* Starts fetching the key's list, if it has one. It reads the bucket, so call it once that has come. */
void block_table_prefetch_list(const struct block_table *table, uint32_t key);

/* ---- Many keys at a time. These wait for the lists' cache misses together, and not one after the other. */

struct block_visit {
    uint32_t key, record;
};

typedef ARRAY(struct block_visit) block_visit_array;

/* Adds each visit's record to its key's block. The records ascend. It overwrites the visits. */
void block_table_add_all(struct block_table *table, struct block_visit *visits, size_t count);

struct list_visit {
    uint32_t visit; /* its place among the visits */
    uint32_t value; /* of its key's slot in the lists, or 0 */
};

/* A series of visits that is being read. A zeroed reader is ready to begin. */
struct block_reader {
    const struct block_table *table;
    const struct block_visit *visits;
    size_t next_visit, next_list;
    /* The visits whose blocks may be lists, and then one that is past the end. */
    ARRAY(struct list_visit) lists;
};

/* The visits and the table must stay as they are until the last has been read. */
void block_reader_begin(struct block_reader *reader, const struct block_table *table,
                        const struct block_visit *visits, size_t count);
/* For each visit from the last call's `end` up to this one's, appends its block's members that are below its
 * record: the newest `most` of them. The blocks come in no order. */
void block_reader_read(struct block_reader *reader, size_t end, uint32_t most, u32_array *members);
void block_reader_free(struct block_reader *reader);

/* ---- For tests. */

/* Copies to `room` each of the bucket's entries that is less than `limit` above `base`, less `base`, and
 * returns how many. The first uses vector instructions where the processor has them, and the second never. */
uint32_t block_bucket_match(const struct block_bucket *bucket, uint32_t base, uint32_t limit,
                            uint32_t room[BLOCK_ROOM]);
uint32_t block_bucket_match_portably(const struct block_bucket *bucket, uint32_t base, uint32_t limit,
                                     uint32_t room[BLOCK_ROOM]);
