/* All that a matcher holds. matcher.h tells how it works. */
#pragma once

#include "common/shard.h"
#include "common/tuples/decision.h"
#include "matching/model/prefilter.h"
#include "matching/records/normalizer.h"
#include "matching/records/row_source.h"
#include "matching/search/index.h"

struct matcher_settings {
    double threshold;
    uint64_t warm_up;
    bool across_inputs, one_to_one;
    uint64_t dropped_records; /* deleted ones that have no number any more */
    struct shard shard;
    uint32_t threads;   /* 0 for one on each core */
    bool only_compares; /* it will never search, so it keeps no index */
};

/* One thread's scratch. Whatever takes a const matcher and a workspace changes only the workspace. */
struct workspace {
    struct normalizer normalizer;
    struct comparer comparer;
    struct prefilter prefilter;
    struct searcher searcher;
    struct agreement *agreements; /* for each fact */
    u32_array keys, others;
    uint64_t comparisons;
};

struct slice;

struct matcher {
    struct matcher_settings settings;
    struct row_source rows; /* those past the store's last record are waiting to be taken in */
    struct record_store store;
    struct model model;

    bool has_model; /* false during the warm-up, when the members down to `workspaces` are not open */
    struct counts counts;
    uint32_t counted_end; /* the counts are those of the records before this one */
    struct index index;
    struct standard standard;      /* of the model and the counts as they are */
    struct workspace **workspaces; /* for each thread */

    struct graph kept;       /* a pair may be here twice, and then the newer verdict holds */
    uint32_t link_count;     /* among the kept */
    struct ledger decisions; /* to learn from */
    u32_array unseen;        /* the columns in which no record has had a value */
    uint32_t novel_from;     /* the first record since the last training to fill one of them, or NO_RECORD */
    u64_array announced;     /* during a training: the pair_key of each link that there was */
    uint64_t comparisons;    /* that closed workspaces made */

    struct thread_pool *pool;
    struct slice *slices; /* see slices.h */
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

/* Besides its own records, a shard counts a share of the warm-up's, so that it has counts from the start. */
static inline bool matcher_counts(const struct matcher *matcher, uint32_t record)
{
    struct shard shard = matcher->settings.shard;
    return matcher_owns(matcher, record) ||
           (record < matcher->settings.warm_up && mix_u64(record) % shard_count(shard) == shard.index);
}

/* Whether it holds the record's cells: those that it counts, those that the next training will search for
 * again, and those of its kept pairs. */
static inline bool matcher_needs(const struct matcher *matcher, uint32_t record)
{
    return matcher_counts(matcher, record) || record >= matcher->novel_from ||
           graph_newest(&matcher->kept, record);
}

static inline bool matcher_holds(const struct matcher *matcher, uint32_t record)
{
    return record < record_store_count(&matcher->store) && record_is(&matcher->store, record, RECORD_HELD);
}

static inline bool matcher_has_live(const struct matcher *matcher, uint32_t record)
{
    return record < record_store_count(&matcher->store) && record_is(&matcher->store, record, RECORD_LIVE);
}

/* When linking, only a rule can match two records of one input. */
static inline bool matcher_may_link(const struct matcher *matcher, const struct match *pair)
{
    return !matcher->settings.across_inputs || pair->basis == BASIS_FORCED ||
           record_store_input(&matcher->store, pair->earlier) !=
               record_store_input(&matcher->store, pair->later);
}

static inline void matcher_keep(struct matcher *matcher, struct match pair)
{
    graph_add(&matcher->kept, pair);
    matcher->link_count += pair.kind == MATCH_LINK;
}

/* How many records have ever come. The warm-up and the trainings go by this, since numbers are used again. */
static inline uint64_t matcher_arrivals(const struct matcher *matcher)
{
    return matcher->settings.dropped_records + record_store_count(&matcher->store);
}
