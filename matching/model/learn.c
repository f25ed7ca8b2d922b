#include "matching/model/learn.h"

#include "common/base/heartbeat.h"
#include "common/base/random.h"
#include "matching/model/dependence.h"
#include "matching/model/look_alikes.h"

#define FIRST_ROUNDS 2
#define ROUNDS 14
#define STRANGERS_EVERY 4 /* rounds */
#define MOST_STRANGERS 30000
#define MOST_STRANGER_CELLS 400000
#define STRANGERS_PER_RECORD 10
#define SURELY_TELLING 3
/* Borderline pairs count for less than their probability. Otherwise strangers who are alike in a weak way
 * raise the weight of that very way, and draw in more of their kind. */
#define CAUTION (1 * BIT)

/* How many pairs each belief is worth. */
#define M_STRENGTH 40
#define U_STRENGTH 300
#define SHARING_STRENGTH 10
#define LOOK_ALIKE_STRENGTH 200
#define MOVING_STRENGTH 20
#define PARTNERS_STRENGTH 10
#define USUAL_PARTNERS 0.5
#define ENOUGH_UNIQUE_VALUES 50
#define SPREAD 0.3
#define FEWEST_LEFT_OVER 0.1
#define USUALLY_DIFFERENT 0.004
#define MOST_TWINS 0.02 /* pairs of them for each person */
#define FEW_TWINS 20

/* What is learnt of one fact. The counts of a round become its shares. */
struct estimate {
    by_level strangers; /* these counts are kept, since they change little from round to round */
    by_level rivals[RIVAL_COUNT];
    double sharing[RIVAL_COUNT];
    double proven, proven_different; /* numbers of pairs; see needs_proof */
};

struct learning {
    struct model *model;
    const struct lesson *lesson;
    uint32_t fact_count;
    struct sample strangers;
    by_level *m, *u;
    struct estimate *estimates;
    double duplicates, rivals[RIVAL_COUNT], addressed, moved; /* numbers of pairs */
    bool has_too_many_twins;
    double *odds; /* by record: of all its sampled matches */
    suspect_array suspects;
};

static uint32_t draw_record(struct random *random, const struct records *records)
{
    uint32_t record;
    do
        record = random_below(random, records_count(records));
    while (!records_have(records, record));
    return record;
}

static void draw_strangers(struct learning *learning)
{
    const struct records *records = learning->lesson->records;
    uint32_t all = records->held_count;
    size_t count = min_size(min_size(MOST_STRANGERS, MOST_STRANGER_CELLS / max_u32(learning->fact_count, 1)),
                            (size_t)all * min_u32(all / 2, STRANGERS_PER_RECORD));
    struct random random = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t one = draw_record(&random, records);
        sample_add(&learning->strangers, records, learning->model, one, draw_record(&random, records));
    }
}

/* Where one entity has most of the rows, most pairs drawn at random are duplicates, and nothing in them seems
 * rare. But two strangers are never alike in several more of the facts that tell people apart than they
 * differ in. */
static bool are_surely_no_strangers(const struct facts *facts, const struct agreement *agreements)
{
    uint32_t telling = 0, different = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        enum fact_kind kind = facts_kind(facts, fact);
        different += agreements[fact].level == LEVEL_DIFFERENT;
        telling += agreements[fact].level <= LEVEL_TWO_EDITS && kind != FACT_SEX && kind != FACT_AREA &&
                   kind != FACT_CATEGORY && kind != FACT_CODE && kind != FACT_EXACT && kind != FACT_TEXT;
    }
    return telling >= SURELY_TELLING + different;
}

static void count_strangers(struct learning *learning)
{
    const struct model *model = learning->model;
    int prior = model_prior(model, learning->lesson->records);
    struct weighing weighing;
    for (uint32_t fact = 0; fact < learning->fact_count; fact++)
        memset(learning->estimates[fact].strangers, 0, sizeof(by_level));
    for (size_t pair = 0; pair < learning->strangers.pairs.count; pair++) {
        const struct agreement *agreements = sample_pair(&learning->strangers, pair, model);
        if (are_surely_no_strangers(&model->facts, agreements))
            continue;
        model_weigh(model, prior, agreements, &weighing);
        double share = weight_to_probability(-weighing.total);
        for (uint32_t fact = 0; fact < learning->fact_count; fact++)
            if (agreements[fact].level != LEVEL_MISSING)
                learning->estimates[fact].strangers[agreements[fact].level] += share;
    }
}

static size_t histogram_bin(int weight)
{
    double bin = floor(((double)weight / BIT - MODEL_HISTOGRAM_FROM) / MODEL_HISTOGRAM_STEP);
    return (size_t)fmax(0, fmin(bin, MODEL_HISTOGRAM_BINS - 1));
}

static double odds_of(int weight)
{
    return exp2(fmax(-200, fmin(200, (double)weight / BIT)));
}

static void sum_odds_by_record(struct learning *learning, int prior)
{
    const struct sample *sample = &learning->lesson->candidates;
    struct weighing weighing;
    memset(learning->odds, 0, records_count(learning->lesson->records) * sizeof *learning->odds);
    for (size_t pair = 0; pair < sample->pairs.count; pair++) {
        model_weigh(learning->model, prior, sample_pair(sample, pair, learning->model), &weighing);
        learning->odds[sample->pairs.items[pair].earlier] += odds_of(weighing.total);
        learning->odds[sample->pairs.items[pair].later] += odds_of(weighing.total);
    }
}

/* Fills in the pair's chance of being each rival and then strangers, and returns that of being one entity. */
static double find_chances(const struct learning *learning, size_t pair, const struct weighing *weighing,
                           double chances[RIVAL_COUNT + 1])
{
    double others = 0;
    for (enum rival_kind kind = 0; kind <= RIVAL_COUNT; kind++)
        others += chances[kind] =
            odds_of(-weighing->sums[kind]) * (kind == RIVAL_TWIN ? 1 : odds_of(CAUTION));
    double match = 1 / (1 + others);
    if (learning->lesson->one_to_one) {
        struct sampled_pair ends = learning->lesson->candidates.pairs.items[pair];
        match = fmin(match, odds_of(weighing->total) /
                                fmax(learning->odds[ends.earlier], learning->odds[ends.later]));
    }
    for (enum rival_kind kind = 0; kind <= RIVAL_COUNT; kind++)
        chances[kind] *= (1 - match) / others;
    return match;
}

static void count_pair(struct learning *learning, const struct agreement *agreements, bool has_moved,
                       double match, const double *chances)
{
    bool has_address = false, is_proven = false;
    for (uint32_t fact = 0; fact < learning->fact_count; fact++) {
        enum level level = agreements[fact].level;
        enum fact_kind fact_kind = facts_kind(&learning->model->facts, fact);
        bool is_address = fact_is_of_an_address(fact_kind);
        is_proven |= level == LEVEL_EQUAL && (fact_kind == FACT_ID || fact_kind == FACT_EMAIL);
        has_address |= is_address && level != LEVEL_MISSING;
        if (level == LEVEL_MISSING || (is_address && has_moved))
            continue;
        learning->m[fact][level] += match;
        for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++)
            learning->estimates[fact].rivals[kind][level] += chances[kind];
    }
    for (uint32_t fact = 0; fact < learning->fact_count && is_proven; fact++) {
        learning->estimates[fact].proven += agreements[fact].level != LEVEL_MISSING ? match : 0;
        learning->estimates[fact].proven_different += agreements[fact].level == LEVEL_DIFFERENT ? match : 0;
    }
    learning->duplicates += match;
    learning->addressed += has_address ? match : 0;
    learning->moved += has_moved ? match : 0;
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++)
        learning->rivals[kind] += chances[kind];
}

static void count_candidates(struct learning *learning)
{
    struct model *model = learning->model;
    const struct sample *sample = &learning->lesson->candidates;
    int prior = model_prior(model, learning->lesson->records);
    struct weighing weighing;
    memset(model->histogram, 0, sizeof model->histogram);
    if (learning->lesson->one_to_one)
        sum_odds_by_record(learning, prior);
    for (size_t pair = 0; pair < sample->pairs.count; pair++) {
        const struct agreement *agreements = sample_pair(sample, pair, model);
        double chances[RIVAL_COUNT + 1];
        model_weigh(model, prior, agreements, &weighing);
        double match = find_chances(learning, pair, &weighing, chances);
        count_pair(learning, agreements, weighing.has_moved, match, chances);
        model->histogram[histogram_bin(weighing.total)]++;
    }
}

static double within(double share, struct belief belief)
{
    return fmax(belief.least, fmin(share, belief.most));
}

/* If no two records share a code, it belongs to the row and not to the entity, so a difference means nothing.
 */
static bool never_repeats(const struct learning *learning, uint32_t fact)
{
    enum fact_kind kind = facts_kind(&learning->model->facts, fact);
    const struct fact_counts *counts = &learning->lesson->records->counts[fact];
    return (kind == FACT_CODE || kind == FACT_TEXT) && counts->filled >= ENOUGH_UNIQUE_VALUES &&
           counts->values == counts->filled;
}

/* Where most duplicates are equal, learning would drop the other spellings, round by round. */
static void keep_spread(by_level shares, const by_level usual)
{
    for (int level = 0; level < LEVEL_COUNT; level++)
        shares[level] = (1 - SPREAD) * shares[level] + SPREAD * usual[level];
}

/* From the duplicates counted so far: the chance that they agree in the fact as is usual, and not as
 * strangers do. */
static double chance_of_usual(const by_level counts, const by_level usual, const by_level u)
{
    double bits = 0;
    for (int level = 0; level < LEVEL_COUNT; level++)
        bits += counts[level] * log2(usual[level] / u[level]);
    return 1 / (1 + exp2(fmin(-bits, 100)));
}

static void settle_m(const struct learning *learning, uint32_t fact)
{
    enum fact_kind kind = facts_kind(&learning->model->facts, fact);
    enum entity entity = learning->model->profile.entity;
    double *m = learning->m[fact], most = belief_most_different(kind, entity);
    by_level usual;
    belief_of_duplicates(kind, entity, usual);
    double trust = never_repeats(learning, fact) ? 0
                   : belief_is_in_doubt(&learning->model->facts, fact)
                       ? chance_of_usual(m, usual, learning->u[fact])
                       : 1;
    for (int level = 0; level < LEVEL_COUNT; level++)
        usual[level] = trust * usual[level] + (1 - trust) * learning->u[fact][level];
    shares_from_counts(m, usual, M_STRENGTH);
    if (kind == FACT_LEAD || fact == facts_find_main_text(&learning->model->facts))
        keep_spread(m, usual);
    if (m[LEVEL_DIFFERENT] <= most)
        return;
    for (int level = 0; level < LEVEL_COUNT; level++)
        if (level != LEVEL_DIFFERENT)
            m[level] *= (1 - most) / (1 - m[LEVEL_DIFFERENT]);
    m[LEVEL_DIFFERENT] = most;
}

/* A rival either has the entity's own value, and then agrees as a duplicate does, or agrees as a stranger
 * does. `counts` become the shares that follow from how often it is the first. */
static void settle_sharing(by_level counts, double *sharing, struct belief belief, const by_level m,
                           const by_level u)
{
    for (int step = 0; step < 4; step++) {
        double shared = SHARING_STRENGTH * belief.usual, all = SHARING_STRENGTH;
        for (int level = 0; level < LEVEL_COUNT; level++) {
            shared += counts[level] * *sharing * m[level] / (*sharing * m[level] + (1 - *sharing) * u[level]);
            all += counts[level];
        }
        *sharing = within(shared / all, belief);
    }
    for (int level = 0; level < LEVEL_COUNT; level++)
        counts[level] = *sharing * m[level] + (1 - *sharing) * u[level];
}

/* How many of the sampled pairs can be twins, given how many records each person has. */
static double most_twins(const struct learning *learning)
{
    const struct lesson *lesson = learning->lesson;
    double records = records_population(lesson->records) / lesson->candidates_per_sampled;
    return FEW_TWINS + MOST_TWINS * (records + 2 * learning->duplicates);
}

/* Twins look the same as a duplicate under another given name, and a father and son as one with a wrong birth
 * date. So against those rivals, how often a duplicate differs there is learnt only from the pairs that an id
 * number or an e-mail address proves, or from there being more such pairs than there can be twins. */
static bool needs_proof(const struct learning *learning, enum rival_kind rival, enum fact_kind kind)
{
    return rival == RIVAL_TWIN ? kind == FACT_GIVEN && !learning->has_too_many_twins
                               : rival == RIVAL_RELATIVE && kind == FACT_BIRTH;
}

static void settle_fact(struct learning *learning, uint32_t fact)
{
    struct model *model = learning->model;
    enum fact_kind kind = facts_kind(&model->facts, fact);
    struct estimate *estimate = &learning->estimates[fact];
    double *m = learning->m[fact], *u = learning->u[fact];
    by_level usual;
    belief_of_strangers(kind, usual);
    memcpy(u, estimate->strangers, sizeof usual);
    shares_from_counts(u, usual, U_STRENGTH);
    bool is_main = model->rivals[RIVAL_LOOK_ALIKE].weights && fact == facts_find_main_text(&model->facts);
    if (is_main)
        look_alikes_leave_strangers(u, records_population(learning->lesson->records));
    settle_m(learning, fact);
    if (kind == FACT_LEAD || kind == FACT_DECISIVE) /* they say nothing against a stranger */
        memcpy(u, m, sizeof usual);
    for (int level = 0; level < LEVEL_COUNT; level++)
        model->weights[fact].weights[level] = weight_of_odds(m[level] / u[level]);
    model->weights[fact].usual_rarity = -weight_of_odds(u[LEVEL_EQUAL]);

    for (enum rival_kind rival = 0; rival < RIVAL_COUNT; rival++) {
        double *shares = estimate->rivals[rival];
        if (!model->rivals[rival].weights)
            continue;
        if (rival == RIVAL_LOOK_ALIKE && belief_of_look_alikes(kind, usual))
            shares_from_counts(shares, usual, LOOK_ALIKE_STRENGTH);
        else
            settle_sharing(shares, &estimate->sharing[rival], belief_of_sharing(rival, kind), m, u);
        if (rival == RIVAL_TWIN && kind == FACT_GIVEN)
            belief_of_twins_names(shares);
        if (rival == RIVAL_LOOK_ALIKE && kind == FACT_LEAD)
            keep_spread(shares, usual);
        if (rival == RIVAL_LOOK_ALIKE && is_main)
            look_alikes_thin_out(shares);
        for (int level = 0; level < LEVEL_COUNT; level++)
            model->rivals[rival].weights[fact][level] = weight_of_odds(m[level] / shares[level]);
        double proven =
            (estimate->proven_different + M_STRENGTH * USUALLY_DIFFERENT) / (estimate->proven + M_STRENGTH);
        if (needs_proof(learning, rival, kind))
            model->rivals[rival].weights[fact][LEVEL_DIFFERENT] =
                weight_of_odds(fmin(proven, m[LEVEL_DIFFERENT]) / shares[LEVEL_DIFFERENT]);
    }
}

static void settle_priors(struct learning *learning, bool has_counted)
{
    struct model *model = learning->model;
    const struct lesson *lesson = learning->lesson;
    double usual = USUAL_PARTNERS * PARTNERS_STRENGTH, duplicates = learning->duplicates + usual;
    /* Half as many pairs as records give each record one partner. */
    double pairs =
        records_population(lesson->records) / 2.0 * lesson->pair_share / lesson->candidates_per_sampled;
    model->partners = weight_of_odds(duplicates / ((has_counted ? pairs : 0) + PARTNERS_STRENGTH));

    struct belief moving = belief_of_moving(model->profile.entity);
    double moved = within(
        (learning->moved + MOVING_STRENGTH * moving.usual) / (learning->addressed + MOVING_STRENGTH), moving);
    model->moved = moved > 0 ? weight_of_odds(moved) : MODEL_NEVER_MOVES;
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++) {
        model->rivals[kind].prior =
            weight_of_odds(duplicates / (learning->rivals[kind] + usual * belief_of_rival_pairs(kind)));
        model->rivals[kind].moved = moved > 0 ? weight_of_odds(moved / belief_of_rival_elsewhere(kind)) : 0;
    }
}

/* Counts the levels afresh in those of the samples that are asked for, and sets the weights. */
static void estimate(struct learning *learning, bool strangers, bool candidates)
{
    heartbeat();
    memset(learning->m, 0, learning->fact_count * sizeof *learning->m);

    memset(learning->rivals, 0, sizeof learning->rivals);
    for (struct estimate *estimate = learning->estimates;
         estimate < learning->estimates + learning->fact_count; estimate++) {
        memset(estimate->rivals, 0, sizeof estimate->rivals);
        estimate->proven = estimate->proven_different = 0;
    }
    learning->duplicates = learning->addressed = learning->moved = 0;
    if (strangers)
        count_strangers(learning);
    if (candidates)
        count_candidates(learning);
    learning->has_too_many_twins |= learning->rivals[RIVAL_TWIN] > most_twins(learning);
    learning->rivals[RIVAL_TWIN] = fmin(learning->rivals[RIVAL_TWIN], most_twins(learning));
    for (uint32_t fact = 0; fact < learning->fact_count; fact++)
        settle_fact(learning, fact);
    settle_priors(learning, candidates);
    dependences_set(learning->model, &learning->suspects, learning->m, learning->u);
}

/* With one to one, a pair is linked only if neither record has a better partner. Where most records find one,
 * few are left over, and two that are left over are that much likelier to belong together (Sadinle, "Bayesian
 * Estimation of Bipartite Matchings for Record Linkage"). */
static void favour_the_left_over(struct learning *learning)
{
    const struct lesson *lesson = learning->lesson;
    const double *sizes = lesson->two_inputs;
    double all = records_population(lesson->records), pairs = all * all / 2 * lesson->pair_share;
    double matched =
        learning->duplicates * lesson->candidates_per_sampled * fmin(1, sizes[0] * sizes[1] / pairs);
    int bonus = 0;
    for (size_t side = 0; side < 2; side++)
        bonus -= weight_of_odds(fmax(FEWEST_LEFT_OVER, 1 - matched / (sizes[side] + IMAGINED_RECORDS)));
    learning->model->partners += bonus;
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++)
        learning->model->rivals[kind].prior += bonus;
}

/* The first rounds go by the facts that surely describe the entity. Otherwise a few columns that describe the
 * row, and so differ between duplicates, would leave no duplicates to learn that from. */
static void start_without_doubtful_facts(struct learning *learning)
{
    struct facts *facts = &learning->model->facts;
    int *scales = memory_zeroed(learning->fact_count + 1, sizeof *scales);
    for (uint32_t fact = 0; fact < learning->fact_count; fact++) {
        scales[fact] = facts->list.items[fact].scale;
        facts->list.items[fact].scale *= !belief_is_in_doubt(facts, fact);
    }
    for (int round = 0; round < FIRST_ROUNDS; round++)
        estimate(learning, false, true);
    for (uint32_t fact = 0; fact < learning->fact_count; fact++)
        facts->list.items[fact].scale = scales[fact];
    free(scales);
}

void model_learn(struct model *model, const struct lesson *lesson)
{
    uint32_t count = facts_count(&model->facts);
    struct learning learning = {.model = model,
                                .lesson = lesson,
                                .fact_count = count,
                                .m = memory_zeroed(count + 1, sizeof *learning.m),
                                .u = memory_zeroed(count + 1, sizeof *learning.u),
                                .estimates = memory_zeroed(count + 1, sizeof *learning.estimates),
                                .odds =
                                    memory_zeroed(lesson->one_to_one ? records_count(lesson->records) + 1 : 1,
                                                  sizeof *learning.odds)};
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++) {
        if (belief_has_rival(kind, model))
            model_add_rival(model, kind);
        for (uint32_t fact = 0; fact < count; fact++)
            learning.estimates[fact].sharing[kind] =
                belief_of_sharing(kind, facts_kind(&model->facts, fact)).usual;
    }
    draw_strangers(&learning);

    /* First what needs no knowledge of the duplicates: how strangers agree, alone and in company. */
    estimate(&learning, false, false);
    estimate(&learning, true, false);
    estimate(&learning, true, false);
    dependences_find(&learning.suspects, model, lesson->records, learning.u);
    dependences_set(model, &learning.suspects, learning.m, learning.u);
    start_without_doubtful_facts(&learning);
    for (int round = 0; round < ROUNDS; round++)
        estimate(&learning, round % STRANGERS_EVERY == 1, true);
    if (lesson->one_to_one)
        favour_the_left_over(&learning);

    sample_free(&learning.strangers);
    array_free(&learning.suspects);
    free(learning.m);
    free(learning.u);
    free(learning.estimates);
    free(learning.odds);
}
