#include "matching/model/look_alikes.h"

#define STEPS 6
#define LEAST_RATIO 0.05
#define MOST_RATIO 0.4

/* Each step has one level or two. */
static const enum level steps[STEPS][2] = {
    {LEVEL_FEW_WORDS, LEVEL_FEW_WORDS},
    {LEVEL_SOME_WORDS, LEVEL_SOME_WORDS},
    {LEVEL_HALF_THE_WORDS, LEVEL_HALF_THE_WORDS},
    {LEVEL_MOST_WORDS, LEVEL_CONTAINED},
    {LEVEL_NEARLY_ALL_WORDS, LEVEL_NEARLY_ALL_WORDS},
    {LEVEL_ONE_EDIT, LEVEL_EQUAL},
};

static double share_of_step(const by_level shares, int step)
{
    return shares[steps[step][0]] + (steps[step][0] != steps[step][1] ? shares[steps[step][1]] : 0);
}

void look_alikes_thin_out(by_level shares)
{
    double all = 0, climbed = 0;
    for (int step = 0; step < STEPS; step++) {
        all += share_of_step(shares, step);
        climbed += share_of_step(shares, step) * step;
    }
    double ratio = fmax(LEAST_RATIO, fmin(climbed / (climbed + all), MOST_RATIO));
    for (int step = 0; step < STEPS; step++) {
        double share = all * (1 - ratio) * pow(ratio, step);
        shares[steps[step][0]] = shares[steps[step][1]] =
            steps[step][0] == steps[step][1] ? share : share / 2;
    }
}

void look_alikes_leave_strangers(by_level u, uint32_t records)
{
    /* A record is half alike with this many strangers at most, and with a quarter as many at each step up. */
    double most = 2.0 / (records + IMAGINED_RECORDS);
    for (int step = 2; step < STEPS; step++)
        for (int side = 0; side < 2; side++)
            u[steps[step][side]] = fmin(u[steps[step][side]], most / pow(4, step - 2));
}
