#include "matching/model/estimates.h"

#include "matching/compare/comparer.h"
#include "matching/facts/rivals.h"
#include "matching/model/look_alikes.h"

/* How many pairs each prior is worth. */
#define M_STRENGTH 40
#define U_STRENGTH 300
#define SHARING_STRENGTH 10
#define LOOK_ALIKE_STRENGTH 200
#define MOVING_STRENGTH 20
#define PARTNERS_STRENGTH 10

#define USUAL_PARTNERS 0.5
#define SPREAD 0.3
#define FEWEST_LEFT_OVER 0.1
#define USUALLY_DIFFERENT 0.004
#define FEW_PAIRS 20
#define PART_OF_A_WHOLE 2

static struct prior prior_of_sharing(const struct fact *fact, enum rival rival)
{
    const struct fact_type *type = fact->type;
    if (fact->traits & FACT_OF_COMPANION)
        return rival_types[rival].companions;
    if (type->sharing[rival].most > 0)
        return type->sharing[rival];
    return rival_types[rival].otherwise.most > 0 ? rival_types[rival].otherwise : (struct prior)SHARED_MAYBE;
}

void estimates_open(struct estimates *estimates, struct model *model, const struct evidence *evidence)
{
    uint32_t count = facts_count(&model->facts);
    *estimates = (struct estimates){
        .model = model, .evidence = evidence, .facts = memory_zeroed(count + 1, sizeof *estimates->facts)};
    for (uint32_t fact = 0; fact < count; fact++)
        for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
            estimates->facts[fact].sharing[rival] =
                prior_of_sharing(&model->facts.list.items[fact], rival).usual;
}

void estimates_close(struct estimates *estimates)
{
    free(estimates->facts);
}

void estimates_begin_round(struct estimates *estimates)
{
    for (uint32_t fact = 0; fact < facts_count(&estimates->model->facts); fact++) {
        memset(estimates->facts[fact].candidates, 0, sizeof estimates->facts[fact].candidates);
        memset(estimates->facts[fact].proven, 0, sizeof estimates->facts[fact].proven);
    }
    memset(estimates->pairs, 0, sizeof estimates->pairs);
    estimates->addressed = estimates->moved = 0;
}

static double within(double share, struct prior prior)
{
    return fmax(prior.least, fmin(share, prior.most));
}

static double sum_of(const by_level values, const struct fact_type *type)
{
    double sum = 0;
    for (unsigned level = 0; level < type->level_count; level++)
        sum += values[level];
    return sum;
}

/* What a type says is usual among duplicates, among strangers and among look-alikes. Each adds up to 1. */
struct usual {
    by_level m, u, look_alike;
};

static struct usual usual_of(const struct fact_type *type)
{
    struct usual usual = {0};
    for (unsigned level = 0; level < type->level_count; level++) {
        usual.m[level] = type->levels[level].m;
        usual.u[level] = type->levels[level].u;
        usual.look_alike[level] = type->levels[level].look_alike;
    }
    usual.u[fact_type_last_level(type)] = 1 - sum_of(usual.u, type);
    double m = sum_of(usual.m, type), look_alike = sum_of(usual.look_alike, type);
    for (unsigned level = 0; level < type->level_count; level++) {
        usual.m[level] /= m;
        usual.look_alike[level] /= look_alike > 0 ? look_alike : 1;
    }
    return usual;
}

static void counts_among(const struct fact_estimate *estimate, enum rival rival, by_level counts)
{
    for (unsigned level = 0; level < LEVEL_SLOTS; level++)
        counts[level] = estimate->candidates[level][rival];
}

/* Where most duplicates are equal, learning would drop the other spellings, round by round. */
static void keep_spread(by_level shares, const by_level usual)
{
    for (unsigned level = 0; level < LEVEL_SLOTS; level++)
        shares[level] = (1 - SPREAD) * shares[level] + SPREAD * usual[level];
}

/* The chance that duplicates agree in the fact as is usual, and not as strangers do. A vague fact is judged
 * by the duplicates that have been counted so far. */
static double trust_in(const struct estimates *estimates, uint32_t fact, const by_level counts,
                       const by_level usual)
{
    const struct facts *facts = &estimates->model->facts;
    if (!fact_has(facts, fact, FACT_VAGUE))
        return 1;
    double bits = 0;
    for (unsigned level = 0; level < facts_type(facts, fact)->level_count; level++)
        bits += counts[level] * log2(usual[level] / estimates->facts[fact].u[level]);
    return 1 / (1 + exp2(fmin(-bits, 100)));
}

static void limit_share(by_level shares, unsigned limited, double most)
{
    double share = shares[limited];
    for (unsigned level = 0; level < LEVEL_SLOTS && most > 0 && share > most; level++)
        shares[level] = level == limited ? most : shares[level] * (1 - most) / (1 - share);
}

static void settle_m(const struct estimates *estimates, uint32_t fact, by_level usual)
{
    const struct facts *facts = &estimates->model->facts;
    const struct fact_type *type = facts_type(facts, fact);
    struct fact_estimate *estimate = &estimates->facts[fact];
    double *m = estimate->m;
    counts_among(estimate, DUPLICATES, m);
    double trust = trust_in(estimates, fact, m, usual);
    for (unsigned level = 0; level < type->level_count; level++)
        usual[level] = trust * usual[level] + (1 - trust) * estimate->u[level];
    shares_from_counts(m, usual, type, M_STRENGTH);
    if (fact == facts->lead || fact == facts->main_text)
        keep_spread(m, usual);
    for (unsigned level = 0; level < type->level_count; level++)
        limit_share(m, level,
                    level == fact_type_last_level(type) ? type->most_different : type->levels[level].most);
}

/* A rival either has the entity's own value, and then agrees as a duplicate does, or agrees as a stranger
 * does. `counts` become the shares that follow from how often it is the first. */
static void settle_sharing(struct fact_estimate *estimate, const struct fact *fact, enum rival rival,
                           by_level counts)
{
    const struct fact_type *type = fact->type;
    struct prior prior = prior_of_sharing(fact, rival);
    const double *m = estimate->m, *u = estimate->u;
    double sharing = estimate->sharing[rival], all = SHARING_STRENGTH + sum_of(counts, type);
    for (int step = 0; step < 4; step++) {
        double shared = SHARING_STRENGTH * prior.usual;
        for (unsigned level = 0; level < type->level_count; level++)
            shared += counts[level] * sharing * m[level] / (sharing * m[level] + (1 - sharing) * u[level]);
        sharing = within(shared / all, prior);
    }
    estimate->sharing[rival] = sharing;
    for (unsigned level = 0; level < type->level_count; level++)
        counts[level] = fmax(sharing * m[level] + (1 - sharing) * u[level],
                             rival_types[rival].are_siblings ? type->levels[level].sibling : 0);
}

static int16_t weight_of_shares(double m, double other)
{
    return (int16_t)weight_of_odds(fmax(0x1p-90, fmin(0x1p90, m / other)));
}

static void settle_rival(const struct estimates *estimates, uint32_t fact, enum rival rival,
                         const struct usual *usual)
{
    const struct facts *facts = &estimates->model->facts;
    const struct fact_type *type = facts_type(facts, fact);
    struct fact_estimate *estimate = &estimates->facts[fact];
    by_level shares, m;
    counts_among(estimate, rival, shares);
    if (rival_types[rival].differs_in_name && type->traits & FACT_TELLS_SIBLINGS) {
        memcpy(shares, usual->look_alike, sizeof shares);
    } else if (rival_types[rival].looks_alike && type->traits & FACT_TELLS_LOOK_ALIKES) {
        shares_from_counts(shares, usual->look_alike, type, LOOK_ALIKE_STRENGTH);
        if (fact == facts->lead)
            keep_spread(shares, usual->look_alike);
        if (fact == facts->main_text)
            look_alikes_thin_out(shares, type);
    } else {
        settle_sharing(estimate, &facts->list.items[fact], rival, shares);
    }

    /* Where there are more such pairs than the rival can have, the rest must be duplicates that differ. */
    memcpy(m, estimate->m, sizeof m);
    unsigned last = fact_type_last_level(type);
    if (type->hides_rival == rival && !(estimates->overfull >> rival & 1))
        m[last] = fmin(m[last], (estimate->proven[last] + M_STRENGTH * USUALLY_DIFFERENT) /
                                    (sum_of(estimate->proven, type) + M_STRENGTH));
    for (unsigned level = 0; level < type->level_count; level++) {
        int16_t *weight = &estimates->model->of_fact[fact].weights[level][rival];
        *weight = weight_of_shares(m[level], shares[level]);
        if (*weight > 0 && fact_has(facts, fact, FACT_WITHIN_WHOLE))
            *weight /= PART_OF_A_WHOLE;
    }
}

static void settle_fact(const struct estimates *estimates, uint32_t fact)
{
    struct model *model = estimates->model;
    const struct fact_type *type = facts_type(&model->facts, fact);
    struct fact_estimate *estimate = &estimates->facts[fact];
    struct usual usual = usual_of(type);
    memcpy(estimate->u, estimate->strangers, sizeof estimate->u);
    shares_from_counts(estimate->u, usual.u, type, U_STRENGTH);
    if (model_has_rival(model, RIVAL_LOOK_ALIKE) && fact == model->facts.main_text)
        look_alikes_leave_strangers(estimate->u, type,
                                    counts_population(estimates->evidence->records.counts));
    settle_m(estimates, fact, usual.m);
    if (type->traits & FACT_ONLY_FOR_RIVALS)
        memcpy(estimate->u, estimate->m, sizeof estimate->u);
    for (unsigned level = 0; level < type->level_count; level++)
        model->of_fact[fact].weights[level][RIVAL_STRANGER] =
            weight_of_shares(estimate->m[level], estimate->u[level]);
    model->of_fact[fact].usual_rarity = -weight_of_odds(estimate->u[LEVEL_EQUAL]);
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        if (rival != RIVAL_STRANGER && model_has_rival(model, rival))
            settle_rival(estimates, fact, rival, &usual);
}

/* How many of the sampled pairs can be the rival's, given how many records each entity has. */
static void limit_pairs(struct estimates *estimates, enum rival rival)
{
    const struct evidence *evidence = estimates->evidence;
    double records = counts_population(evidence->records.counts) / evidence->candidates_per_sampled;
    double most =
        FEW_PAIRS + rival_types[rival].most_per_entity * (records + 2 * estimates->pairs[DUPLICATES]);
    if (rival_types[rival].most_per_entity == 0 || estimates->pairs[rival] <= most)
        return;
    estimates->overfull |= 1u << rival;
    estimates->pairs[rival] = most;
}

static void settle_priors(const struct estimates *estimates, bool has_counted)
{
    struct model *model = estimates->model;
    const struct evidence *evidence = estimates->evidence;
    double usual = USUAL_PARTNERS * PARTNERS_STRENGTH, duplicates = estimates->pairs[DUPLICATES] + usual;
    /* Half as many pairs as records give each record one partner. */
    double pairs = counts_population(evidence->records.counts) / 2.0 * evidence->pair_share /
                   evidence->candidates_per_sampled;
    struct prior moving = rivals_prior_of_moving(model->profile.entity);
    double moved =
        within((estimates->moved + MOVING_STRENGTH * moving.usual) / (estimates->addressed + MOVING_STRENGTH),
               moving);
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++) {
        double others = rival == RIVAL_STRANGER ? (has_counted ? pairs : 0) + PARTNERS_STRENGTH
                                                : estimates->pairs[rival] + usual * rival_types[rival].pairs;
        model->priors[rival] = weight_of_odds(duplicates / others);
        if (moved > 0)
            model->moved[rival] = weight_of_odds(moved / rival_types[rival].elsewhere);
    }
}

void estimates_end_round(struct estimates *estimates, bool has_counted_candidates)
{
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        limit_pairs(estimates, rival);
    for (uint32_t fact = 0; fact < facts_count(&estimates->model->facts); fact++)
        settle_fact(estimates, fact);
    settle_priors(estimates, has_counted_candidates);
}

void estimates_favour_the_left_over(const struct estimates *estimates)
{
    const struct evidence *evidence = estimates->evidence;
    const double *sizes = evidence->two_inputs;
    double all = counts_population(evidence->records.counts), pairs = all * all / 2 * evidence->pair_share;
    double matched = estimates->pairs[DUPLICATES] * evidence->candidates_per_sampled *
                     fmin(1, sizes[0] * sizes[1] / pairs);
    int bonus = 0;
    for (size_t side = 0; side < 2; side++)
        bonus -= weight_of_odds(fmax(FEWEST_LEFT_OVER, 1 - matched / (sizes[side] + IMAGINED_RECORDS)));
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        estimates->model->priors[rival] += bonus;
}
