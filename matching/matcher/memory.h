/* All that a matcher holds. */
#pragma once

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
    uint64_t comparisons;
    struct glance glance;
    u32_array others; /* of the record in hand */
    match_array in_hand;
};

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
