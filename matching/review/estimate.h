/* What an audit's answers say of the clusters as they are now.
 *
 * Pairs that decisions tie together are known to be right, and are counted exactly. The rest are estimated.
 *
 * The answers have changed the clusters: each drawn pair that was wrong has been parted, and each that was
 * right is now known. What matters is how many of the other pairs are wrong. So a drawn pair counts only if,
 * but for its own answer, it would still be one of those: in one cluster, and not known. The share of the
 * counted pairs that are right is taken for all the unknown ones. The missed pairs are counted in the same
 * way. */
#pragma once

#include "common/tuples/decision.h"
#include "matching/review/audit.h"

/* `value` is NAN where nothing can be said. */
struct interval {
    double value, low, high; /* 95% */
    uint32_t answers;        /* the questions of this kind that were answered `same` or `different` */
};

struct estimate {
    struct interval precision, recall;
    uint32_t unanswered;   /* questions that were skipped, or answered `unsure` */
    uint64_t pairs, newer; /* that share a cluster; and of them, those with a record added since the draw */
    double threshold;      /* the one that the answers favour */
};

/* `threshold` is the present one. False if the audit has no answers. */
bool estimate_make(struct estimate *estimate, const struct audit *audit, const struct population *population,
                   struct ledger *decisions, double threshold);

/* The mid-P interval of a share (Lancaster): exact, and without the excess width of Clopper and Pearson's. */
struct interval estimate_share(uint32_t hits, uint32_t count);
