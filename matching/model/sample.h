/* Compared pairs of records, to learn from. */
#pragma once

#include "matching/model/beliefs.h"

struct sampled_pair {
    uint32_t earlier, later;
};

struct sample {
    ARRAY(struct agreement) agreements; /* for each pair, one for each fact */
    ARRAY(struct sampled_pair) pairs;
};

/* Compares the two and returns their agreements; or returns NULL if either is a copy or deleted. */
struct agreement *sample_add(struct sample *sample, const struct records *records, const struct model *model,
                             uint32_t a, uint32_t b);
void sample_free(struct sample *sample);

static inline const struct agreement *sample_pair(const struct sample *sample, size_t pair,
                                                  const struct model *model)
{
    return sample->agreements.items + pair * facts_count(&model->facts);
}

/* Turns counts into shares, as if `strength` more pairs had been seen with the `expected` shares. Returns
 * the sum of the counts. */
double shares_from_counts(by_level counts, const by_level expected, double strength);
