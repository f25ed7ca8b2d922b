#include "matching/review/fit_correction.h"

#include "common/base/heartbeat.h"

#define SWEEPS 60
/* With fewer answers than this, the priors are narrower: their precision is the shortfall to this power. */
#define ENOUGH_ANSWERS 100
#define CAUTION 1.5
#define SLIP 0.05 /* the chance that an answer is wrong */
/* In answers. It is more than one, since a question that was left out hints at the other answer. */
#define LEFT_OUT_WEIGHT 3

/* The standard deviation of a feature's weight before any answer, in natural logarithms of odds. */
static double spread_of(uint32_t feature)
{
    static const double of_facts[] = {[FEATURE_BITS] = 1.5, [FEATURE_EQUAL] = 0.5, [FEATURE_MISSING] = 0.3};
    return feature < PAIR_FEATURE_COUNT ? 1 : of_facts[(feature - PAIR_FEATURE_COUNT) % FACT_FEATURE_COUNT];
}

struct fit {
    struct trial {
        const float *features;
        bool is_same;
        double slip;         /* the chance that `is_same` is wrong */
        double logit, slope; /* the second is that of the log-likelihood, along the first */
        double stand_ins;    /* how many unanswered questions it stands for too */
        double unaided;      /* the model's own chance that they are duplicates */
    } * trials;
    size_t count;
};

static void move_logit(struct trial *trial, double by)
{
    trial->logit += by;
    double sign = trial->is_same ? 1 : -1, agreement = 1 / (1 + exp(-sign * trial->logit));
    double if_right = agreement * (1 - trial->slip), if_wrong = (1 - agreement) * trial->slip;
    double is_right = trial->slip > 0 ? if_right / (if_right + if_wrong) : 1;
    double chance = trial->is_same ? agreement : 1 - agreement;
    trial->slope = sign * (is_right - agreement) + trial->stand_ins * (trial->unaided - chance);
}

static void add_trial(struct fit *fit, struct trial trial)
{
    double logit = CORRECTION_LOGITS_PER_BIT * 10 * trial.features[FEATURE_TOTAL];
    trial.unaided = 1 / (1 + exp(-logit));
    move_logit(&trial, logit);
    fit->trials[fit->count++] = trial;
}

/* One step for one weight. It takes the loss to curve as much as a logistic one can, so it never overshoots.
 */
static void improve(struct fit *fit, uint32_t feature, double precision, double *weight)
{
    heartbeat();
    double slope = -precision * *weight, curvature = precision;
    for (const struct trial *trial = fit->trials; trial < fit->trials + fit->count; trial++) {
        double value = trial->features[feature];
        slope += value * trial->slope;
        curvature += (1 + trial->stand_ins) * value * value / 4;
    }
    double step = slope / curvature;
    *weight += step;
    for (struct trial *trial = fit->trials; trial < fit->trials + fit->count; trial++)
        if (trial->features[feature] != 0)
            move_logit(trial, step * trial->features[feature]);
}

/* An analyst may answer only the plainly different pairs, say, and that must not teach that all doubtful
 * pairs are different. So as far as the answers are one-sided, each stands for its share of the questions
 * that were left out too, and those are taken to be as the unaided model has them. */
static double count_stand_ins(const example_array *answers, size_t unanswered)
{
    double count = (double)answers->count, lead = 0;
    for (size_t i = 0; i < answers->count; i++)
        lead += answers->items[i].decision->answer == ANSWER_SAME ? 1 : -1;
    return LEFT_OUT_WEIGHT * pow(lead / count, 2) * (double)unanswered / count;
}

void correction_fit(struct correction *correction, example_array *answers, size_t unanswered,
                    const example_array *anchors, uint32_t size)
{
    free(correction->weights);
    *correction = (struct correction){(uint32_t)answers->count, NULL};
    if (!answers->count)
        return;
    /* Even if no answer is left, the model must store how many it has seen, or it would be learnt again. */
    correction->weights = memory_zeroed(size, sizeof *correction->weights);
    fit_examples_drop_one_sided(answers);
    size_t taken = min_size(answers->count, CORRECTION_MOST_ANSWERS);
    if (!taken)
        return;
    struct fit fit = {memory_zeroed(taken + anchors->count, sizeof *fit.trials), 0};
    double stand_ins = count_stand_ins(answers, unanswered);
    for (size_t i = 0; i < taken; i++) {
        const struct example *answer = &answers->items[i * answers->count / taken];
        add_trial(&fit, (struct trial){answer->features, answer->decision->answer == ANSWER_SAME,
                                       .slip = SLIP, .stand_ins = stand_ins});
    }
    for (size_t i = 0; i < anchors->count; i++) {
        const float *features = anchors->items[i].features;
        add_trial(&fit, (struct trial){features, features[FEATURE_TOTAL] > 0, .slip = 0});
    }
    double caution = fmax(1, pow(ENOUGH_ANSWERS / (double)taken, CAUTION));
    double *weights = memory_zeroed(size, sizeof *weights);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t feature = 0; feature < size; feature++)
            improve(&fit, feature, caution / pow(spread_of(feature), 2), &weights[feature]);
    for (uint32_t feature = 0; feature < size; feature++)
        correction->weights[feature] = (int)lround(
            fmax(-CORRECTION_MOST_WEIGHT,
                 fmin(CORRECTION_MOST_WEIGHT, weights[feature] / CORRECTION_LOGITS_PER_BIT * BIT)));
    free(weights);
    free(fit.trials);
}

int correction_fit_to_answers(struct correction *correction, const struct matcher *matcher,
                              const struct ledger *decisions, struct error *error)
{
    decision_array answered = {0};
    struct fit_examples answers = {0}, anchors = {0};
    fit_examples_find_answers(matcher, decisions, &answered);
    int result = fit_examples_of_answers(&answers, matcher, &answered, error);
    if (!result && answered.count)
        fit_examples_of_anchors(&anchors, matcher);
    if (!result)
        correction_fit(correction, &answers.list, fit_examples_count_unanswered(decisions), &anchors.list,
                       correction_size(matcher->store.fact_count));
    fit_examples_free(&answers);
    fit_examples_free(&anchors);
    array_free(&answered);
    return result;
}
