#include "matching/model/verdict.h"

#define CONFLICT_BELOW (-6 * BIT)
/* What the differences in lasting facts must weigh together, to count against a merger and to forbid it. */
#define CONTRADICTING (-4 * BIT)
#define FORBIDDING (-9 * BIT)
/* Past this the probabilities would all round to one, though the better link must still go first. So they are
 * squeezed in below IDENTICAL, which changes none by as much as 0.001. */
#define SURE_FROM (10 * BIT)
#define SURE 0.999
#define IDENTICAL 0.9999

struct standard standard_of(const struct model *model, const struct counts *counts, struct priors priors,
                            double threshold)
{
    uint64_t filled = 0, records = max_u32(counts->distinct, 1);
    for (uint32_t fact = 0; fact < counts->fact_count; fact++)
        filled += fact_has(&model->facts, fact, FACT_DERIVED) ? 0 : counts->of_fact[fact].filled;
    uint32_t fewest_equal = (uint32_t)((2 * filled + records) / (2 * records));
    return (struct standard){model, priors, threshold, max_u32(fewest_equal, 1)};
}

static enum reason find_reason(const struct standard *standard, const struct agreement *agreements)
{
    const struct facts *facts = &standard->model->facts;
    uint32_t equal = 0;
    bool differ = false, is_forbidden = false;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        const struct fact *about = &facts->list.items[fact];
        unsigned level = agreements[fact].level;
        if (about->traits & FACT_DECIDES && level == LEVEL_EQUAL)
            return REASON_DECISIVE;
        is_forbidden |=
            about->traits & FACT_FORBIDS && about->scale && level_is(about->type, level, LIKENESS_NONE);
        if (about->traits & FACT_DERIVED)
            continue;
        equal += level == LEVEL_EQUAL && about->scale;
        differ |= level != LEVEL_EQUAL && level != LEVEL_MISSING;
    }
    if (is_forbidden)
        return REASON_FORBIDDEN;
    return !differ && equal >= standard->fewest_equal ? REASON_IDENTICAL : REASON_WEIGHTS;
}

double verdict_probability(int weight)
{
    double beyond = weight - SURE_FROM;
    double probability = beyond > 0 ? SURE + (IDENTICAL - SURE) * beyond / (beyond + 4 * SURE_FROM)
                                    : fmin(SURE, weight_to_probability(weight));
    return floor(probability * 1e6) / 1e6;
}

/* A difference counts for as much as it is rare among this file's duplicates. */
static enum match_kind kind_below_threshold(const struct facts *facts, const struct agreement *agreements,
                                            const struct weighing *weighing)
{
    const struct fact_type *pin = NULL;
    bool differ_in_two_pins = false;
    int against = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        const struct fact_type *type = facts_type(facts, fact);
        if (!fact_has(facts, fact, FACT_LASTING) || weighing->facts[fact] >= 0 ||
            !level_is(type, agreements[fact].level, LIKENESS_NONE))
            continue;
        if (fact_has(facts, fact, FACT_PINS)) {
            differ_in_two_pins |= pin && pin != type;
            pin = type;
        }
        against += weighing->facts[fact];
    }
    if (differ_in_two_pins && against <= FORBIDDING)
        return MATCH_CANNOT_LINK;
    return weighing->total < CONFLICT_BELOW && against <= CONTRADICTING ? MATCH_CONFLICT : MATCH_NONE;
}

static int correct(const struct model *model, const struct agreement *agreements,
                   const struct weighing *weighing)
{
    if (!model->correction.weights || weighing->total < CORRECTED_FROM)
        return 0;
    float features[MOST_FEATURES];
    correction_describe(&model->facts, agreements, weighing->facts, weighing->total, features);
    return correction_apply(&model->correction, features, correction_size(facts_count(&model->facts)));
}

void verdict_reach(const struct standard *standard, const struct agreement *agreements,
                   struct verdict *verdict)
{
    const struct model *model = standard->model;
    const struct weighing *weighing = &verdict->weighing;
    model_weigh(model, &standard->priors, agreements, &verdict->weighing);
    verdict->reason = find_reason(standard, agreements);
    verdict->correction = correct(model, agreements, weighing);
    static const double settled[] = {
        [REASON_DECISIVE] = 1, [REASON_IDENTICAL] = IDENTICAL, [REASON_FORBIDDEN] = 0};
    verdict->probability = verdict->reason == REASON_WEIGHTS
                               ? verdict_probability(weighing->total + verdict->correction)
                               : settled[verdict->reason];
    verdict->kind = verdict->reason == REASON_FORBIDDEN ? MATCH_CANNOT_LINK
                    : verdict->probability >= standard->threshold
                        ? MATCH_LINK
                        : kind_below_threshold(&model->facts, agreements, weighing);
    int evidence = weighing->sums[RIVAL_STRANGER] - standard->priors.against[RIVAL_STRANGER];
    verdict->is_close =
        verdict->kind == MATCH_LINK || evidence - standard->priors.population >= VERDICT_CLOSE_FROM;
}
