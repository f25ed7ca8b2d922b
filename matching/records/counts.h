/* How common each value and each word is, among the records that have been counted.
 *
 * A record that repeats an earlier one in every cell is a copy, and is not counted again: a thousand copies
 * of a record do not make its name common. In the same way the words of an organisation's name count once,
 * however many records have that name; and a value counts once for all the records of a large entity.
 *
 * A shard counts only some of the records. They stand for the rest, so the counts that it gives are
 * estimates. */
#pragma once

#include "common/base/thread_pool.h"
#include "common/containers/tag_table.h"
#include "matching/records/large_entities.h"
#include "matching/records/packed.h"

struct fact_counts {
    struct tag_table holders; /* a hash of a value or a word, to the number of records that hold it */
    uint32_t filled;          /* records that have a value */
    uint32_t values;          /* distinct ones */
};

struct counts {
    const struct facts *facts;
    const struct large_entities *entities;
    uint32_t fact_count;
    struct fact_counts *of_fact;
    /* A hash of the whole record, to the number of its copies. More bits of the hash choose the table, since
     * 32 alone would take one record in 43 for a copy when there are 100 million. */
    struct tag_table copies[256];
    uint32_t counted, distinct; /* records, and those of them that are not copies */
    uint32_t live;              /* the records that they stand for: more than `counted` in a shard */
    double scale;               /* live / counted */
    ARRAY(struct cell) cells;   /* scratch */
    u32_array entities_of;      /* scratch: for each record in `cells` */
};

/* The two must outlive it. Once either has changed, it must count nothing more. */
void counts_open(struct counts *counts, const struct facts *facts, const struct large_entities *entities);
void counts_close(struct counts *counts);

/* Counts the records in their order, and sets `are_copies` for each. */
void counts_add(struct counts *counts, const packed_record *records, size_t count, bool *are_copies,
                struct thread_pool *pool);
void counts_remove(struct counts *counts, packed_record record);
void counts_set_live(struct counts *counts, uint32_t live);

/* The logarithm of a count, within 0.0002 bits. It is quicker than log2f, and the same in every C library. */
static inline float log2_of(uint32_t count)
{
    uint32_t whole = floor_log2(count);
    float rest = (float)((uint64_t)count << 24 >> whole & 0xffffff) * 0x1p-24F;
    return (float)whole + rest + rest * (1 - rest) * (0.43807F + rest * (0.08118F * rest - 0.2367F));
}

/* The whole state's estimated count, for one of those above. */
static inline uint32_t counts_scaled(const struct counts *counts, uint32_t count)
{
    return (uint32_t)(count * counts->scale);
}

static inline uint32_t counts_population(const struct counts *counts)
{
    return counts_scaled(counts, counts->distinct);
}

static inline uint32_t counts_filled(const struct counts *counts, uint32_t fact)
{
    return counts_scaled(counts, counts->of_fact[fact].filled);
}

/* The tag of a value, or of a word in one. The words of a FACT_BAG go by packed_word_tag instead, and their
 * count is that of the distinct values that have them. */
static inline uint32_t counts_tag(struct cell text)
{
    return (uint32_t)(cell_hash(text) >> 32);
}

/* How many distinct records have it. `more` of them are known to have it, and are not counted yet. */
static inline uint32_t counts_holders(const struct counts *counts, uint32_t fact, uint32_t tag, uint32_t more)
{
    const struct tag_table *holders = &counts->of_fact[fact].holders;
    uint32_t count = tag_table_seek(holders, tag_table_home(holders, tag), tag)->value + more;
    /* Two holders may be just the pair that is being compared, which stands for no other. */
    return count > 2 ? 2 + counts_scaled(counts, count - 2) : count;
}

/* Starts fetching the counts of two records' cells, where they are too many to be in the processor's cache.
 */
void counts_prefetch(const struct counts *counts, const struct cell *a, const struct cell *b);
