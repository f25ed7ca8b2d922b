#include "matching/review/teach.h"

#include "common/base/heartbeat.h"
#include "matching/matcher/judge.h"

#define SWEEPS 60
/* With fewer answers than this, the priors are narrower: their precision is the shortfall to this power. */
#define ENOUGH_ANSWERS 100
#define CAUTION 1.5

/* The standard deviation of a feature's weight before any answer, in natural logarithms of odds. */
static double spread_of(uint32_t feature)
{
    static const double of_facts[] = {[FEATURE_BITS] = 1.5, [FEATURE_EQUAL] = 0.5, [FEATURE_MISSING] = 0.3};
    return feature < PAIR_FEATURE_COUNT ? 1 : of_facts[(feature - PAIR_FEATURE_COUNT) % FACT_FEATURE_COUNT];
}

enum ground teach_describe(const struct matcher *matcher, struct match pair, float *features)
{
    struct agreement agreements[MOST_FACTS];
    struct verdict verdict;
    judge_compare(matcher, pair, agreements);
    verdict_reach(&matcher->model, &matcher->records, agreements, 1, &verdict);
    correction_describe(agreements, verdict.weighing.facts, matcher->records.fact_count,
                        verdict.weighing.total, features);
    return verdict.ground;
}

struct fit {
    struct trial {
        struct example example;
        double logit, residual; /* the second is the answer less its probability */
    } * trials;
    size_t count;
};

static void move_logit(struct trial *trial, double by)
{
    trial->logit += by;
    trial->residual = trial->example.is_same - 1 / (1 + exp(-trial->logit));
}

/* One step for one weight. It takes the loss to curve as much as a logistic one can, so it never overshoots.
 */
static void improve(struct fit *fit, uint32_t feature, double precision, double *weight)
{
    heartbeat();
    double slope = -precision * *weight, curvature = precision;
    for (const struct trial *trial = fit->trials; trial < fit->trials + fit->count; trial++) {
        double value = trial->example.features[feature];
        slope += value * trial->residual;
        curvature += value * value / 4;
    }
    double step = slope / curvature;
    *weight += step;
    for (struct trial *trial = fit->trials; trial < fit->trials + fit->count; trial++)
        if (trial->example.features[feature] != 0)
            move_logit(trial, step * trial->example.features[feature]);
}

void teach_fit(struct correction *correction, const example_array *examples, uint32_t size)
{
    free(correction->weights);
    *correction = (struct correction){(uint32_t)examples->count, NULL};
    if (!examples->count)
        return;
    struct fit fit = {.count = min_size(examples->count, TEACH_MOST_ANSWERS)};
    fit.trials = memory_zeroed(fit.count, sizeof *fit.trials);
    for (size_t i = 0; i < fit.count; i++) {
        struct example example = fit.trials[i].example = examples->items[i * examples->count / fit.count];
        move_logit(&fit.trials[i], TEACH_LOGITS_PER_BIT * 10 * example.features[FEATURE_TOTAL]);
    }
    double caution = fmax(1, pow(ENOUGH_ANSWERS / (double)fit.count, CAUTION));
    double *weights = memory_zeroed(size, sizeof *weights);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t feature = 0; feature < size; feature++)
            improve(&fit, feature, caution / pow(spread_of(feature), 2), &weights[feature]);
    correction->weights = memory_zeroed(size, sizeof *correction->weights);
    for (uint32_t feature = 0; feature < size; feature++)
        correction->weights[feature] =
            (int)lround(fmax(-CORRECTION_MOST_WEIGHT,
                             fmin(CORRECTION_MOST_WEIGHT, weights[feature] / TEACH_LOGITS_PER_BIT * BIT)));
    free(weights);
    free(fit.trials);
}

void teach_find_answers(const struct matcher *matcher, decision_array *answers)
{
    const struct rows *rows = &matcher->rows;
    for (size_t i = 0; i < matcher->decisions.decisions.count; i++) {
        const struct decision *decision = &matcher->decisions.decisions.items[i];
        if (decision_teaches(decision) && decision->later < rows_count(rows) &&
            rows_is_live(rows, decision->earlier) && rows_is_live(rows, decision->later))
            array_push(answers, *decision);
    }
    array_sort(answers, decisions_by_pair);
}

void teach_model(struct matcher *matcher)
{
    decision_array answers = {0};
    example_array examples = {0};
    teach_find_answers(matcher, &answers);
    uint32_t size = correction_size(matcher->records.fact_count);
    float *features = memory_zeroed(answers.count * size + 1, sizeof *features);
    for (size_t i = 0; i < answers.count; i++) {
        const struct decision *answer = &answers.items[i];
        if (!records_have(&matcher->records, answer->earlier) ||
            !records_have(&matcher->records, answer->later))
            continue; /* another shard has it, and Redis not yet */
        teach_describe(matcher, judge_prepare(matcher, answer->earlier, answer->later), features + i * size);
        array_push(&examples, {features + i * size, answer->answer == ANSWER_SAME});
    }
    teach_fit(&matcher->model.correction, &examples, size);
    free(features);
    array_free(&examples);
    array_free(&answers);
}
