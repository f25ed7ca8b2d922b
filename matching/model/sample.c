#include "matching/model/sample.h"

#include "matching/compare/compare.h"

struct agreement *sample_add(struct sample *sample, const struct records *records, const struct model *model,
                             uint32_t a, uint32_t b)
{
    if (a == b || !records_is_distinct(records, a) || !records_is_distinct(records, b))
        return NULL;
    struct agreement *agreements = array_extend(&sample->agreements, records->fact_count);
    compare_records(records, &model->words, min_u32(a, b), max_u32(a, b), agreements);
    array_push(&sample->pairs, {min_u32(a, b), max_u32(a, b)});
    return agreements;
}

void sample_free(struct sample *sample)
{
    array_free(&sample->agreements);
    array_free(&sample->pairs);
}

double shares_from_counts(by_level counts, const by_level expected, double strength)
{
    double total = 0;
    for (int level = 0; level < LEVEL_COUNT; level++)
        total += counts[level];
    for (int level = 0; level < LEVEL_COUNT; level++)
        counts[level] = (counts[level] + strength * expected[level]) / (total + strength);
    return total;
}
