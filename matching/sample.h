/* Compared pairs of rows, to learn from. Copies and deleted records are left out. */
#pragma once

#include "matching/model.h"

struct sample {
    ARRAY(struct agreement) agreements; /* for each pair, one for each column */
    size_t count;
};

/* Something for each level of one column. */
typedef double by_level[LEVEL_COUNT];

void sample_add(struct sample *sample, const struct roster *roster, const struct model *model, uint32_t a,
                uint32_t b);

static inline const struct agreement *sample_pair(const struct sample *sample, size_t pair,
                                                  const struct model *model)
{
    return sample->agreements.items + pair * model->column_count;
}

/* Turns counts into shares, as if `strength` more pairs had been seen with the `expected` shares. Returns
 * the sum of the counts. */
double shares_from_counts(by_level counts, const by_level expected, double strength);
