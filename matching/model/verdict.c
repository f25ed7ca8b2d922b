#include "matching/model/verdict.h"

#include "matching/model/beliefs.h"

#define CONFLICT_BELOW (-6 * BIT)
/* What the differences in personal facts must weigh together, to count against a merger and to forbid it. */
#define CONTRADICTING (-4 * BIT)
#define FORBIDDING (-9 * BIT)
/* Past this the probabilities would all round to one, though the better link must still go first. So they are
 * squeezed in below IDENTICAL, which changes none by as much as 0.001. */
#define SURE_FROM (10 * BIT)
#define SURE 0.999
#define IDENTICAL 0.9999

static enum ground find_ground(const struct model *model, const struct records *records,
                               const struct agreement *agreements)
{
    uint64_t equal = 0, filled = 0;
    bool differ = false;
    for (uint32_t fact = 0; fact < records->fact_count; fact++) {
        const struct fact *about = &model->facts.list.items[fact];
        enum level level = agreements[fact].level;
        if (level == LEVEL_EQUAL && about->kind == FACT_DECISIVE)
            return GROUND_DECISIVE;
        if (about->kind == FACT_LEAD || about->kind == FACT_MODEL || about->kind == FACT_DECISIVE)
            continue;
        equal += level == LEVEL_EQUAL && about->scale;
        differ |= level != LEVEL_EQUAL && level != LEVEL_MISSING;
        filled += records->counts[fact].filled;
    }
    /* Half a fact is let off, for those that few records have. */
    bool is_enough = equal && (2 * equal + 1) * records->distinct_count > 2 * filled;
    return !differ && is_enough ? GROUND_IDENTICAL : GROUND_WEIGHTS;
}

static double probability_of(enum ground ground, int weight)
{
    if (ground != GROUND_WEIGHTS)
        return ground == GROUND_DECISIVE ? 1 : IDENTICAL;
    double beyond = weight - SURE_FROM;
    double probability = beyond > 0 ? SURE + (IDENTICAL - SURE) * beyond / (beyond + 4 * SURE_FROM)
                                    : fmin(SURE, weight_to_probability(weight));
    return floor(probability * 1e6) / 1e6;
}

/* A difference counts for as much as it is rare among this file's duplicates. */
static enum match_kind kind_below_threshold(const struct model *model, const struct agreement *agreements,
                                            const struct weighing *weighing)
{
    unsigned differing = 0;
    int against = 0;
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++) {
        enum fact_kind kind = facts_kind(&model->facts, fact);
        enum level level = agreements[fact].level;
        if ((level == LEVEL_DIFFERENT || level == LEVEL_UNHEARD_OF) && fact_is_personal(kind) &&
            weighing->facts[fact] < 0) {
            differing |= 1u << kind;
            against += weighing->facts[fact];
        }
    }
    if (differing & 1u << FACT_SUFFIX ||
        (differing & 1u << FACT_BIRTH && differing & 1u << FACT_ID && against <= FORBIDDING))
        return MATCH_CANNOT_LINK;
    return weighing->total < CONFLICT_BELOW && against <= CONTRADICTING ? MATCH_CONFLICT : MATCH_NONE;
}

static int correct(const struct model *model, const struct agreement *agreements,
                   const struct weighing *weighing)
{
    if (!model->correction.weights || weighing->total < CORRECTED_FROM)
        return 0;
    float features[MOST_FEATURES];
    uint32_t count = facts_count(&model->facts);
    correction_describe(agreements, weighing->facts, count, weighing->total, features);
    return correction_apply(&model->correction, features, correction_size(count));
}

void verdict_reach(const struct model *model, const struct records *records,
                   const struct agreement *agreements, double threshold, struct verdict *verdict)
{
    model_weigh(model, model_prior(model, records), agreements, &verdict->weighing);
    verdict->ground = find_ground(model, records, agreements);
    verdict->correction = correct(model, agreements, &verdict->weighing);
    verdict->probability = probability_of(verdict->ground, verdict->weighing.total + verdict->correction);
    verdict->kind = verdict->probability >= threshold
                        ? MATCH_LINK
                        : kind_below_threshold(model, agreements, &verdict->weighing);
    verdict->is_close = verdict->kind == MATCH_LINK ||
                        verdict->weighing.sums[RIVAL_COUNT] - model->partners >= VERDICT_CLOSE_FROM;
}
