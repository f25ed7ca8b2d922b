#include "matching/learn.h"

#include <math.h>

#include "common/base/random.h"
#include "matching/dependence.h"
#include "matching/household.h"

#define ROUNDS 6
#define MOST_CANDIDATE_CELLS 800000
#define MOST_STRANGER_CELLS 300000
#define STRANGERS_PER_RECORD 10
/* Borderline pairs count for less than their probability. Otherwise strangers who are alike in a weak way
 * raise the weight of that very way, and draw in more of their kind. */
#define CAUTION (2 * BIT)

/* Common sense, and how many pairs it is worth. */
static const by_level usual_m = {0.72, 0.08, 0.03, 0.04, 0.02, 0.02, 0.01, 0.02, 0.06};
static const by_level usual_u = {0.005, 0.002, 0.005, 0.003, 0.006, 0.004, 0.001, 0.02, 0.954};
#define M_STRENGTH 40
#define U_STRENGTH 300
#define USUAL_PARTNERS 0.5
#define PARTNERS_STRENGTH 10

struct learning {
    struct model *model;
    const struct roster *roster;
    struct sample candidates, strangers;
    double sampled_records; /* over how many records the candidates' pairs count as all their partners */
    by_level *m, *u;
    suspect_array suspects;
};

static void draw_candidates(struct learning *learning, const match_array *candidates, uint32_t first)
{
    const struct roster *roster = learning->roster;
    size_t step = candidates->count * roster->column_count / MOST_CANDIDATE_CELLS + 1;
    for (size_t i = 0; i < candidates->count; i += step)
        sample_add(&learning->candidates, roster, learning->model, candidates->items[i].earlier,
                   candidates->items[i].later);
    double before = first ? (double)first / roster_count(roster) : 0;
    learning->sampled_records = roster->distinct_count * (1 - before * before) / 2 / (double)step;
}

static void draw_strangers(struct learning *learning)
{
    uint32_t records = roster_count(learning->roster);
    size_t count = min_size(MOST_STRANGER_CELLS / max_u32(learning->roster->column_count, 8),
                            (size_t)records * min_u32(records / 2, STRANGERS_PER_RECORD));
    struct random random = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t one = random_below(&random, records);
        sample_add(&learning->strangers, learning->roster, learning->model, one,
                   random_below(&random, records));
    }
}

static void count_levels(by_level *counts, const struct agreement *agreements, uint32_t columns, double share)
{
    for (uint32_t column = 0; column < columns; column++)
        if (agreements[column].level != LEVEL_MISSING)
            counts[column][agreements[column].level] += share;
}

static void count_strangers(struct learning *learning)
{
    const struct model *model = learning->model;
    int prior = model_prior(model, learning->roster);
    struct weighing weighing;
    for (size_t pair = 0; pair < learning->strangers.count; pair++) {
        const struct agreement *agreements = sample_pair(&learning->strangers, pair, model);
        model_weigh(model, prior, agreements, &weighing);
        count_levels(learning->u, agreements, model->column_count, weight_to_probability(-weighing.total));
    }
}

static size_t histogram_bin(int weight)
{
    double bin = floor(((double)weight / BIT - MODEL_HISTOGRAM_FROM) / MODEL_HISTOGRAM_STEP);
    return (size_t)fmax(0, fmin(bin, MODEL_HISTOGRAM_BINS - 1));
}

static void count_duplicates(struct learning *learning)
{
    struct model *model = learning->model;
    int prior = model_prior(model, learning->roster);
    double duplicates = 0, relatives = 0;
    struct weighing weighing;
    memset(model->histogram, 0, sizeof model->histogram);
    for (size_t pair = 0; pair < learning->candidates.count; pair++) {
        const struct agreement *agreements = sample_pair(&learning->candidates, pair, model);
        model_weigh(model, prior, agreements, &weighing);
        double share = weight_to_probability(weighing.total - CAUTION);
        count_levels(learning->m, agreements, model->column_count, share);
        duplicates += share;
        relatives +=
            weighing.total < weighing.sum ? weight_to_probability(weighing.sum - CAUTION) - share : 0;
        model->histogram[histogram_bin(weighing.total)]++;
    }
    model->partners = weight_of_odds((duplicates + USUAL_PARTNERS * PARTNERS_STRENGTH) /
                                     (learning->sampled_records + PARTNERS_STRENGTH));
    model->household_prior = model->has_households ? weight_of_odds((duplicates + 1) / (relatives + 1)) : 0;
}

/* Counts the levels afresh in those of the samples that are asked for, and sets the weights. */
static void estimate(struct learning *learning, bool strangers, bool duplicates)
{
    struct model *model = learning->model;
    memset(learning->m, 0, model->column_count * sizeof *learning->m);
    memset(learning->u, 0, model->column_count * sizeof *learning->u);
    if (strangers)
        count_strangers(learning);
    if (duplicates)
        count_duplicates(learning);
    for (uint32_t column = 0; column < model->column_count; column++) {
        double *m = learning->m[column], *u = learning->u[column];
        shares_from_counts(m, usual_m, M_STRENGTH);
        shares_from_counts(u, usual_u, U_STRENGTH);
        for (int level = 0; level < LEVEL_COUNT; level++)
            model->columns[column].weights[level] = weight_of_odds(m[level] / u[level]);
        model->columns[column].usual_rarity = -weight_of_odds(u[LEVEL_EQUAL]);
    }
    dependences_set(model, &learning->suspects, learning->m, learning->u);
}

void model_learn(struct model *model, const struct roster *roster, const match_array *candidates,
                 uint32_t first)
{
    struct learning learning = {.model = model,
                                .roster = roster,
                                .m = memory_zeroed(model->column_count + 1, sizeof *learning.m),
                                .u = memory_zeroed(model->column_count + 1, sizeof *learning.u)};
    draw_candidates(&learning, candidates, first);
    draw_strangers(&learning);
    model->records = roster_count(roster);

    /* First what needs no knowledge of the duplicates: how strangers agree, alone and in company. */
    estimate(&learning, false, false);
    estimate(&learning, true, false);
    estimate(&learning, true, false);
    dependences_find(&learning.suspects, model, roster, learning.u);
    dependences_set(model, &learning.suspects, learning.m, learning.u);
    households_find(model, roster, &learning.candidates);
    for (int round = 0; round < ROUNDS; round++)
        estimate(&learning, true, true);

    array_free(&learning.candidates.agreements);
    array_free(&learning.strangers.agreements);
    array_free(&learning.suspects);
    free(learning.m);
    free(learning.u);
}
