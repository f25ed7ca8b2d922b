/* All that a matcher holds. */
#pragma once

#include "common/shard.h"
#include "common/tuples/decision.h"
#include "matching/model/glance.h"
#include "matching/model/verdict.h"
#include "matching/reading.h"
#include "matching/search/index.h"

struct matcher_settings {
    double threshold;
    uint64_t warm_up;
    bool across_inputs, one_to_one;
    uint64_t dropped_records; /* deleted ones that have no number any more */
    struct shard shard;
};

struct matcher {
    struct matcher_settings settings;
    struct rows rows;
    struct model model;
    bool has_model; /* false during the warm-up, when the next three are not open */
    struct reading reading;
    struct records records;
    struct index index;
    struct graph kept;       /* a pair may be here twice, and then the newer verdict holds */
    uint32_t link_count;     /* among the kept */
    struct ledger decisions; /* to learn from */
    u32_array unseen;        /* the columns in which no record has had a value */
    uint32_t novel_from;     /* the first record since the last lesson to fill one of them, or NO_RECORD */
    u64_array announced;     /* during a lesson: the pair_key of each link that there was */
    uint64_t comparisons;
    struct glance glance;
    u32_array others; /* of the record in hand */
    match_array in_hand;
};

/* The first shard owns as many records as a warm-up has, so that it learns the first model from all of them.
 * Of the rest it owns one in this many: half as many as the others until they have caught up. */
static inline uint32_t matcher_odds_of_first(const struct matcher *matcher, uint32_t record)
{
    uint64_t warm_up = matcher->settings.warm_up;
    uint32_t shards = shard_count(matcher->settings.shard);
    return record < warm_up ? 1 : record < 2 * warm_up * shards ? 2 * shards - 1 : shards;
}

/* A record's owner has it in its index, and judges and keeps the pairs in which it is the earlier one. It
 * goes by a hash, which no pattern in the input can follow. */
static inline bool matcher_owns(const struct matcher *matcher, uint32_t record)
{
    struct shard shard = matcher->settings.shard;
    if (!shard.others)
        return true;
    uint32_t lot = (uint32_t)(mix_u64(record) % matcher_odds_of_first(matcher, record));
    return shard.index == (lot ? 1 + (lot - 1) % shard.others : 0);
}

/* Whether it holds the record's values. Besides its own, a shard has a share of the warm-up's records, so
 * that it has counts from the start; those that the next lesson will search for again; and those of its kept
 * pairs. */
static inline bool matcher_needs(const struct matcher *matcher, uint32_t record)
{
    struct shard shard = matcher->settings.shard;
    return matcher_owns(matcher, record) ||
           (record < matcher->settings.warm_up && mix_u64(record) % shard_count(shard) == shard.index) ||
           record >= matcher->novel_from || graph_newest(&matcher->kept, record);
}

static inline void matcher_keep(struct matcher *matcher, struct match pair)
{
    graph_add(&matcher->kept, pair);
    matcher->link_count += pair.kind == MATCH_LINK;
}

/* How many records have ever come. The warm-up and the lessons go by this, since numbers are used again. */
static inline uint64_t matcher_arrivals(const struct matcher *matcher)
{
    return matcher->settings.dropped_records + rows_count(&matcher->rows);
}
