/* A record's age is the number that it had when its id first came; a lower age means an older record. An
 * update stores the record under a new number but keeps its age. So whatever depends on being the oldest,
 * such as giving a cluster its id, survives an update.
 *
 * No two live records have the same age. A compaction renumbers the ages and keeps their order, after which
 * an age may be above its record's number. In a zeroed `struct ages`, each record's age is its own number. */
#pragma once

#include "common/containers/array.h"
#include "common/tuples/batch.h"

/* A tuple of PART_AGES: one of the batch's records has replaced an earlier one. */
struct aged_record {
    uint32_t record, age;
};

struct ages {
    u32_array by_record; /* up to the last record that was an update */
};

static inline uint32_t ages_of(const struct ages *ages, uint32_t record)
{
    return record < ages->by_record.count ? ages->by_record.items[record] : record;
}

static inline bool ages_is_older(const struct ages *ages, uint32_t a, uint32_t b)
{
    return ages_of(ages, a) < ages_of(ages, b);
}

static inline void ages_set(struct ages *ages, struct aged_record aged)
{
    while (ages->by_record.count <= aged.record)
        array_push(&ages->by_record, (uint32_t)ages->by_record.count);
    ages->by_record.items[aged.record] = aged.age;
}

static inline void ages_take_batch(struct ages *ages, const struct batch *batch)
{
    for (size_t i = 0; i < BATCH_COUNT(batch, PART_AGES, struct aged_record); i++)
        ages_set(ages, BATCH_ITEMS(batch, PART_AGES, struct aged_record)[i]);
}

static inline void ages_free(struct ages *ages)
{
    array_free(&ages->by_record);
}
