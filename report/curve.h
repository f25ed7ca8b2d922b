/* The pairs by score: their histogram, and what precision and recall would be at each other threshold. */
#pragma once

#include "common/tuples/pair.h"
#include "common/tuples/truth.h"

#define CURVE_STEPS 100

/* By whole hundredths of the score. Zeroed, it is empty. */
struct curve {
    uint64_t pairs[CURVE_STEPS + 1];
    struct tally tallies[CURVE_STEPS + 1];
};

void curve_add(struct curve *curve, const struct truth *truth, const struct match *match);

/* Gives the report's "pairs" its count, quality, histogram, curve and best threshold. `threshold` is the
 * run's. `near_misses` has the candidates that scored less, which give the curve below it; or it is NULL. */
json_t *curve_describe(const struct curve *curve, const struct curve *near_misses, const struct truth *truth,
                       double threshold);
