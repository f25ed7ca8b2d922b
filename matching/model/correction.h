/* A correction to the model's total, learnt from people's answers (matching/review/fit_correction.h).
 *
 * It is a sum of features of the pair, each times a weight. It comes on top of the unaided total, so with no
 * answers, and so no weights, it changes nothing. */
#pragma once

#include <jansson.h>

#include "matching/facts/facts.h"

/* A pair's features are these, followed by those of each fact. */
enum pair_feature {
    FEATURE_ALWAYS, /* 1 */
    FEATURE_TOTAL,  /* the unaided total, in tens of bits */
    PAIR_FEATURE_COUNT,
};

enum fact_feature {
    FEATURE_BITS,    /* its weight against a stranger, in tens of bits */
    FEATURE_EQUAL,   /* 1 if the values are equal or the pair leads, -1 for the opposite, and 0 between */
    FEATURE_MISSING, /* 1 if either is missing */
    FACT_FEATURE_COUNT,
};

#define MOST_FEATURES (PAIR_FEATURE_COUNT + FACT_FEATURE_COUNT * MOST_FACTS)
#define CORRECTION_MOST_WEIGHT (100 * BIT)
/* Questions are asked near the threshold, so the answers say nothing of pairs with a total below this. */
#define CORRECTED_FROM (-25 * BIT)

struct correction {
    uint32_t answers; /* that it was learnt from */
    int *weights;     /* for each feature; NULL if there is no correction */
};

static inline uint32_t correction_size(uint32_t fact_count)
{
    return PAIR_FEATURE_COUNT + FACT_FEATURE_COUNT * fact_count;
}

/* `bits` has each fact's weight against a stranger. */
void correction_describe(const struct facts *facts, const struct agreement *agreements, const int *bits,
                         int total, float *features);
int correction_apply(const struct correction *correction, const float *features, uint32_t count);

/* NULL if there is none. */
json_t *correction_to_json(const struct correction *correction, const struct facts *facts);
/* Takes NULL too. A weight that is not named is 0. */
int correction_from_json(struct correction *correction, const struct facts *facts, const json_t *json,
                         struct error *error);
