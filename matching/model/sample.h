/* Compared pairs of records, to learn from. A zeroed sample is empty. */
#pragma once

#include "common/tuples/pair.h"
#include "matching/model/weighing.h"
#include "matching/records/counts.h"
#include "matching/records/record_store.h"

struct sample {
    match_array pairs;
    ARRAY(struct agreement) agreements; /* for each pair, one for each fact */
};

/* The records that a model is learnt from. */
struct learnt_records {
    const struct record_store *store;
    const struct counts *counts;
    struct thread_pool *pool;
    /* Fills in the agreements of a sample's pairs, with their lead if they are candidates. */
    void (*compare)(void *context, struct sample *sample, bool are_candidates);
    void *context;
};

/* Adds the pair, unless either record is a copy, is not held, or is the other. */
void sample_add(struct sample *sample, const struct record_store *store, uint32_t a, uint32_t b);
void sample_free(struct sample *sample);

static inline const struct agreement *sample_pair(const struct sample *sample, size_t pair,
                                                  const struct model *model)
{
    return sample->agreements.items + pair * facts_count(&model->facts);
}

/* Something for each level of one fact. */
typedef double by_level[LEVEL_SLOTS];

/* Turns counts into shares, as if `strength` more pairs had been seen with the `expected` shares. Returns
 * the sum of the counts. */
double shares_from_counts(by_level counts, const by_level expected, const struct fact_type *type,
                          double strength);
