/* Judges the candidates of a record that is looked up, and gives the best with their reasons. */
#pragma once

#include "common/containers/text_pool.h"
#include "matching/matcher/judge.h"
#include "matching/search/asked_name.h"

#define NEAR_MISS_FROM 0.01

enum ranking_scope {
    RANKING_MATCHES,
    RANKING_NEAR_MISSES, /* also those that score NEAR_MISS_FROM, or agree in the whole name */
    RANKING_ALL,         /* all that agree in anything */
};

struct ranking {
    const struct matcher *matcher;
    struct workspace *workspace;
    struct standard standard;
    enum ranking_scope scope;
    uint32_t most;
    struct probe asked;
    const struct asked_name *name; /* of that record; NULL will do for RANKING_MATCHES */
};

/* Zeroed, it is empty. */
struct ranked {
    /* The best first. Each is a MATCH_LINK or a MATCH_NONE. Beyond RANKING_MATCHES, `similarity` orders those
     * with equal scores: the higher, the better. */
    match_array pairs;
    struct text_pool reasons; /* for each pair: see reason.h */
};

void ranked_free(struct ranked *ranked);

/* Replaces the content of `ranked`. The candidates are held, and distinct. */
void ranking_run(const struct ranking *ranking, const u32_array *candidates, struct ranked *ranked);
