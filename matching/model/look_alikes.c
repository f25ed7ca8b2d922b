#include "matching/model/look_alikes.h"

#include "matching/compare/comparer.h"

#define LEAST_RATIO 0.05
#define MOST_RATIO 0.4
#define HALF_ALIKE_STEP 3

void look_alikes_thin_out(by_level shares, const struct fact_type *type)
{
    double all = 0, climbed = 0, levels_at[LOOK_ALIKE_STEPS + 1] = {0};
    for (unsigned level = 0; level < type->level_count; level++) {
        int step = type->levels[level].step;
        levels_at[step]++;
        all += step ? shares[level] : 0;
        climbed += step ? shares[level] * (step - 1) : 0;
    }
    double ratio = fmax(LEAST_RATIO, fmin(climbed / (climbed + all), MOST_RATIO));
    for (unsigned level = 0; level < type->level_count; level++) {
        int step = type->levels[level].step;
        if (step)
            shares[level] = all * (1 - ratio) * pow(ratio, step - 1) / levels_at[step];
    }
}

/* A record is half alike with two strangers at most, and with a quarter as many at each step up. */
void look_alikes_leave_strangers(by_level u, const struct fact_type *type, uint32_t records)
{
    for (unsigned level = 0; level < type->level_count; level++)
        if (type->levels[level].step >= HALF_ALIKE_STEP)
            u[level] = fmin(u[level], 2.0 / (records + IMAGINED_RECORDS) /
                                          pow(4, type->levels[level].step - HALF_ALIKE_STEP));
}
