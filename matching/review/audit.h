/* Draws an audit: a random sample of pairs, whose answers measure the clusters.
 *
 * It is a sample of the pairs that no decision has settled. The others are known, and would flatter it: those
 * that still share a cluster are all right.
 *
 * Precision is measured on a simple random sample of the pairs that share a cluster. A sample that was spread
 * evenly would not do: the estimate goes by how often two draws meet in one cluster (see estimate.h).
 *
 * Recall is measured on pairs from two clusters that have a candidate pair between them. Nearly all of those
 * are rightly apart, so the likelier ones are drawn more often, and weighted back (Hansen and Hurwitz). They
 * are lined up by score, and taken in steps of the golden ratio from a random start, so that however few are
 * answered, they are spread evenly. */
#pragma once

#include "common/tuples/audit.h"
#include "common/tuples/decision.h"

#define AUDIT_MOST_DRAWS 2000
/* Candidates below this are so many, and so seldom duplicates, that a sample of them would show nothing. */
#define AUDIT_LEAST_SCORE 0.001
#define NO_CLUSTER UINT32_MAX

/* The thresholds that an audit compares, highest first. A draw's strength is one of them, or 0. */
extern const double audit_thresholds[14];

/* The records that are measured. */
struct population {
    u32_array clusters; /* by record: the oldest of its cluster, or NO_CLUSTER if it is deleted */
    u32_array inputs;   /* by record if only pairs across inputs count; otherwise empty */
};

void population_free(struct population *population);

static inline bool population_has(const struct population *population, uint32_t a, uint32_t b)
{
    return population->clusters.items[a] != NO_CLUSTER && population->clusters.items[b] != NO_CLUSTER;
}

static inline bool population_unites(const struct population *population, uint32_t a, uint32_t b)
{
    return population_has(population, a, b) && population->clusters.items[a] == population->clusters.items[b];
}

/* How many pairs of the first `records` records count, and share a cluster. */
uint64_t population_count_pairs(const struct population *population, uint32_t records);

/* The same records, but with two in one cluster only if a chain of `same` decisions ties them. */
void population_of_decided(struct population *decided, const struct population *population,
                           const struct ledger *decisions);

/* `pairs` are the scored pairs, matches or not, and may be reordered. `audit` starts zeroed. */
void audit_draw(struct audit *audit, const struct population *population, struct ledger *decisions,
                match_array *pairs, uint64_t seed);
