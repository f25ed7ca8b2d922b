/* One of the parts among which a topology divides its records. Every shard looks every record up, but stores
 * only its own. docs/operations/cluster.md tells why. A zeroed shard is the only one, and owns everything. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MOST_SHARDS 64

struct shard {
    uint32_t index;  /* from 0 */
    uint32_t others; /* how many more there are */
};

static inline uint32_t shard_count(struct shard shard)
{
    return shard.others + 1;
}

static inline bool shard_is_last(struct shard shard)
{
    return shard.index == shard.others;
}

/* A shard's part of a bound on some work or memory, but at least `least` if the bound is. */
static inline uint64_t shard_part_of(struct shard shard, uint64_t bound, uint64_t least)
{
    uint64_t part = (bound + shard.others) / shard_count(shard);
    return part >= least ? part : bound < least ? bound : least;
}

/* The join deals the records out in turn. A shard gives its own records places 0, 1, 2 and so on, so that its
 * arrays have no gaps. */
static inline bool shard_is_dealt(struct shard shard, uint32_t record)
{
    return record % shard_count(shard) == shard.index;
}

/* For another shard's record, the place that the next of its own will get. */
static inline uint32_t shard_place(struct shard shard, uint32_t record)
{
    return (record + shard.others - shard.index) / shard_count(shard);
}

static inline uint32_t shard_record_at(struct shard shard, uint32_t place)
{
    return place * shard_count(shard) + shard.index;
}
