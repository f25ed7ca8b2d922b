#include "matching/profile/anchors.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/random.h"

#define RANDOM_PAIRS 1000
#define MOST_RANDOM_CELLS 50000
/* A witness agrees in so many more pairs than by chance, and by so many standard deviations. */
#define LEAST_EXCESS 8
#define DEVIATIONS 4
#define MOST_CHANCE 0.2 /* namesakes share a sex or a language without being one */
#define ODDS 4          /* that an anchor is no accident */

/* How far agreement goes on the way from chance to always. */
#define HARDLY 0.2
#define MOSTLY 0.5
#define BY_LUCK 0.02

/* The outcomes of some pairs. */
struct compared {
    uint8_t *outcomes;
    size_t count;
    uint32_t columns;
};

static struct compared compare(struct sampled_rows sample, const u64_array *pairs)
{
    return (struct compared){gists_compare(sample, pairs), pairs->count, sample.profile->column_count};
}

static enum outcome outcome_at(struct compared pairs, size_t pair, uint32_t column)
{
    return pairs.outcomes[pair * pairs.columns + column];
}

static void count_outcomes(struct compared pairs, uint32_t column, uint32_t counts[OUTCOME_COUNT])
{
    for (size_t pair = 0; pair < pairs.count; pair++)
        counts[outcome_at(pairs, pair, column)]++;
}

double *anchors_measure_chance(struct sampled_rows sample)
{
    u32_array live = {0};
    for (uint32_t row = 0; row < raw_values_count(sample.rows); row++)
        if (raw_values_is_live(sample.rows, row))
            array_push(&live, row);
    u64_array drawn = {0};
    struct random random = {0};
    uint32_t count = (uint32_t)live.count, columns = sample.profile->column_count;
    while (count > 1 && drawn.count < RANDOM_PAIRS && drawn.count * columns < MOST_RANDOM_CELLS) {
        uint32_t one = random_below(&random, count), step = 1 + random_below(&random, count - 1);
        array_push(&drawn, pair_key(live.items[one], live.items[(one + step) % count]));
    }
    struct compared pairs = compare(sample, &drawn);
    double *chances = memory_zeroed(columns, sizeof *chances);
    for (uint32_t column = 0; column < columns; column++) {
        uint32_t counts[OUTCOME_COUNT] = {0};
        count_outcomes(pairs, column, counts);
        chances[column] =
            (counts[OUTCOME_AGREES] + 0.5) / (counts[OUTCOME_AGREES] + counts[OUTCOME_DIFFERS] + 1);
    }
    free(pairs.outcomes);
    array_free(&drawn);
    array_free(&live);
    return chances;
}

/* In what share of the pairs a column agrees beyond chance. */
struct excess {
    double share;
    bool is_clear;
};

static struct excess find_excess(struct compared pairs, uint32_t column, double chance)
{
    uint32_t counts[OUTCOME_COUNT] = {0};
    count_outcomes(pairs, column, counts);
    double filled = counts[OUTCOME_AGREES] + counts[OUTCOME_DIFFERS],
           excess = counts[OUTCOME_AGREES] - chance * filled;
    return (struct excess){
        excess / fmax(filled, 1),
        excess >= fmax(LEAST_EXCESS, DEVIATIONS * sqrt(chance * filled * (1 + filled / RANDOM_PAIRS)))};
}

/* Such a column agrees among all namesakes, and shows nothing. */
static bool repeats_name(struct sampled_rows sample, const struct naming *naming, uint32_t column)
{
    return naming_has(naming, column) || gists_overlap(sample, naming->columns[0], column) ||
           gists_overlap(sample, column, naming->columns[0]) ||
           gists_overlap(sample, column, naming_last(naming));
}

/* What the witnesses say. */
struct testimony {
    double *bits;       /* by column: how rare agreement in it is, or 0 if it is no witness */
    double *sums;       /* by pair: of the witnesses that agree */
    double least_bits;  /* of an anchor */
    double most_excess; /* of any witness: about the share of the pairs that are duplicates */
};

/* A column is no witness for itself. */
static void judge(struct column_test *test, struct compared pairs, uint32_t column,
                  const struct testimony *testimony, double chance)
{
    uint32_t agreeing = 0;
    for (size_t pair = 0; pair < pairs.count; pair++) {
        enum outcome outcome = outcome_at(pairs, pair, column);
        double others = testimony->sums[pair] - (outcome == OUTCOME_AGREES ? testimony->bits[column] : 0);
        if (outcome != OUTCOME_MISSING && others >= testimony->least_bits) {
            test->anchors++;
            agreeing += outcome == OUTCOME_AGREES;
        }
    }
    if (test->anchors < FEWEST_ANCHORS)
        return;
    double share = (double)agreeing / test->anchors,
           error = sqrt((agreeing + 1.0) * (1 - share)) / test->anchors, room = 1 - chance;
    /* If each duplicate has exactly one error, the anchors for a column are the pairs whose error is in that
     * column. So it must also agree far less than the best witness does among all the namesakes. */
    test->is_at_chance = !test->is_witness &&
                         2 * find_excess(pairs, column, chance).share < testimony->most_excess &&
                         share + 2 * error < chance + HARDLY * room && share - error < 2 * chance + BY_LUCK;
    test->mostly_agrees = share - 2 * error > chance + MOSTLY * room;
}

struct column_test *anchors_test_columns(struct sampled_rows sample, const struct naming *naming,
                                         const double *chances)
{
    struct compared pairs = compare(sample, &naming->namesakes);
    struct column_test *tests = memory_zeroed(pairs.columns, sizeof *tests);
    struct testimony testimony = {memory_zeroed(pairs.columns, sizeof(double)),
                                  memory_zeroed(pairs.count, sizeof(double)), .most_excess = 0};
    for (uint32_t column = 0; column < pairs.columns; column++) {
        struct excess excess = find_excess(pairs, column, chances[column]);
        if (!excess.is_clear || chances[column] > MOST_CHANCE || repeats_name(sample, naming, column))
            continue;
        tests[column].is_witness = excess.share >= ODDS * chances[column];
        testimony.most_excess = fmax(testimony.most_excess, excess.share);
        testimony.bits[column] = -log2(chances[column]);
        for (size_t pair = 0; pair < pairs.count; pair++)
            testimony.sums[pair] +=
                outcome_at(pairs, pair, column) == OUTCOME_AGREES ? testimony.bits[column] : 0;
    }
    if (testimony.most_excess > 0)
        testimony.least_bits = log2(ODDS / testimony.most_excess);
    else if (naming->repeats)
        testimony.most_excess = 1;
    for (uint32_t column = 0; column < pairs.columns; column++)
        if (testimony.most_excess > 0 && !naming_has(naming, column))
            judge(&tests[column], pairs, column, &testimony, chances[column]);
    free(testimony.bits);
    free(testimony.sums);
    free(pairs.outcomes);
    return tests;
}
