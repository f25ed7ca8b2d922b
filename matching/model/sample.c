#include "matching/model/sample.h"

void sample_add(struct sample *sample, const struct record_store *store, uint32_t a, uint32_t b)
{
    if (a != b && record_is_distinct(store, a) && record_is_distinct(store, b))
        array_push(&sample->pairs, {.earlier = min_u32(a, b), .later = max_u32(a, b)});
}

void sample_free(struct sample *sample)
{
    array_free(&sample->agreements);
    array_free(&sample->pairs);
}

double shares_from_counts(by_level counts, const by_level expected, const struct fact_type *type,
                          double strength)
{
    double total = 0;
    for (unsigned level = 0; level < type->level_count; level++)
        total += counts[level];
    for (unsigned level = 0; level < type->level_count; level++)
        counts[level] = (counts[level] + strength * expected[level]) / (total + strength);
    return total;
}
