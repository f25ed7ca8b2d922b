#include "matching/review/fit_correction.h"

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

void correction_describe_judged(const struct matcher *matcher, const struct workspace *workspace,
                                const struct verdict *verdict, float *features)
{
    correction_describe(&matcher->model.facts, workspace->agreements, verdict->weighing.facts,
                        verdict->weighing.total, features);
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

void correction_fit(struct correction *correction, const example_array *examples, uint32_t size)
{
    free(correction->weights);
    *correction = (struct correction){(uint32_t)examples->count, NULL};
    if (!examples->count)
        return;
    struct fit fit = {.count = min_size(examples->count, CORRECTION_MOST_ANSWERS)};
    fit.trials = memory_zeroed(fit.count, sizeof *fit.trials);
    for (size_t i = 0; i < fit.count; i++) {
        struct example example = fit.trials[i].example = examples->items[i * examples->count / fit.count];
        move_logit(&fit.trials[i], CORRECTION_LOGITS_PER_BIT * 10 * example.features[FEATURE_TOTAL]);
    }
    double caution = fmax(1, pow(ENOUGH_ANSWERS / (double)fit.count, CAUTION));
    double *weights = memory_zeroed(size, sizeof *weights);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t feature = 0; feature < size; feature++)
            improve(&fit, feature, caution / pow(spread_of(feature), 2), &weights[feature]);
    correction->weights = memory_zeroed(size, sizeof *correction->weights);
    for (uint32_t feature = 0; feature < size; feature++)
        correction->weights[feature] = (int)lround(
            fmax(-CORRECTION_MOST_WEIGHT,
                 fmin(CORRECTION_MOST_WEIGHT, weights[feature] / CORRECTION_LOGITS_PER_BIT * BIT)));
    free(weights);
    free(fit.trials);
}

void correction_find_answers(const struct matcher *matcher, const struct ledger *decisions,
                             decision_array *answers)
{
    for (size_t i = 0; i < decisions->decisions.count; i++) {
        const struct decision *decision = &decisions->decisions.items[i];
        if (decision_teaches(decision) && matcher_has_live(matcher, decision->earlier) &&
            matcher_has_live(matcher, decision->later))
            array_push(answers, *decision);
    }
    array_sort(answers, decisions_by_pair);
}

/* A shard fetches the records that only others hold, since the model must learn from every answer. */
static int describe_answer(const struct matcher *matcher, const struct decision *answer, float *features,
                           struct error *error)
{
    struct workspace *workspace = matcher->workspaces[0];
    struct buffer rooms[2] = {0};
    struct probe earlier, later;
    bool failed = judge_fetch(matcher, workspace, answer->earlier, &rooms[0], &earlier, error) ||
                  judge_fetch(matcher, workspace, answer->later, &rooms[1], &later, error);
    if (!failed) {
        struct verdict verdict;
        judge_probes(matcher, workspace, earlier, later, &verdict);
        correction_describe_judged(matcher, workspace, &verdict, features);
    }
    buffer_free(&rooms[0]);
    buffer_free(&rooms[1]);
    return failed ? -1 : 0;
}

int correction_fit_to_answers(struct correction *correction, const struct matcher *matcher,
                              const struct ledger *decisions, struct error *error)
{
    decision_array answers = {0};
    example_array examples = {0};
    correction_find_answers(matcher, decisions, &answers);
    uint32_t size = correction_size(matcher->store.fact_count);
    float *features = memory_zeroed(answers.count * size + 1, sizeof *features);
    int result = 0;
    for (size_t i = 0; i < answers.count && !result; i++) {
        result = describe_answer(matcher, &answers.items[i], features + i * size, error);
        array_push(&examples, {features + i * size, answers.items[i].answer == ANSWER_SAME});
    }
    if (!result)
        correction_fit(correction, &examples, size);
    free(features);
    array_free(&examples);
    array_free(&answers);
    return result;
}
