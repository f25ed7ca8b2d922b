#include "matching/sample.h"

void sample_add(struct sample *sample, const struct roster *roster, const struct model *model, uint32_t a,
                uint32_t b)
{
    if (a == b || !roster_is_distinct(roster, a) || !roster_is_distinct(roster, b))
        return;
    compare_rows(roster, model->kinds, min_u32(a, b), max_u32(a, b),
                 array_extend(&sample->agreements, model->column_count));
    sample->count++;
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
