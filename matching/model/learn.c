#include "matching/model/learn.h"

#include <limits.h>

#include "common/base/heartbeat.h"
#include "common/base/random.h"
#include "matching/facts/rivals.h"
#include "matching/model/dependence.h"

#define MOST_ROUNDS 40
#define SETTLED 0.0002    /* bits for each candidate, by which a round changes the likelihood */
#define STRANGERS_EVERY 4 /* rounds; their counts change little from one to the next */
#define MOST_STRANGERS 30000
#define MOST_STRANGER_CELLS 400000
#define STRANGERS_PER_RECORD 10
#define SURELY_TELLING 3
/* Borderline pairs count for less than their probability. Otherwise strangers who are alike in a weak way
 * raise the weight of that very way, and draw in more of their kind. */
#define CAUTION 2.0
#define NEGLIGIBLE (30 * BIT)

#define PAIRS_AT_A_TIME 512

/* What the model so far makes of a pair. The threads work these out, and one adds them up, in order. */
struct guess {
    double chances[RIVAL_SLOTS];
    double bits; /* by which its agreements are likelier than they would be among strangers alone */
    int total;
    bool has_moved;
};

struct learning {
    struct model *model;
    const struct evidence *evidence;
    struct estimates estimates;
    struct sample strangers;
    suspect_array suspects;
    double *odds; /* by record: of all its sampled matches */
    struct priors priors;
    ARRAY(struct guess) guesses; /* for each pair of the sample in hand */
};

static uint32_t draw_record(struct random *random, const struct record_store *store)
{
    uint32_t record;
    do
        record = random_below(random, record_store_count(store));
    while (!record_is(store, record, RECORD_COUNTED));
    return record;
}

static void draw_strangers(struct learning *learning)
{
    const struct learnt_records *records = &learning->evidence->records;
    uint32_t all = records->counts->counted;
    size_t count =
        min_size(min_size(MOST_STRANGERS, MOST_STRANGER_CELLS / max_u32(records->counts->fact_count, 1)),
                 (size_t)all * min_u32(all / 2, STRANGERS_PER_RECORD));
    struct random random = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t one = draw_record(&random, records->store);
        sample_add(&learning->strangers, records->store, one, draw_record(&random, records->store));
    }
    records->compare(records->context, &learning->strangers, false);
}

/* Where one entity has most of the rows, most pairs drawn at random are duplicates, and nothing in them seems
 * rare. But two strangers are never alike in several more of the facts that tell people apart than they
 * differ in. */
static bool are_surely_no_strangers(const struct facts *facts, const struct agreement *agreements)
{
    uint32_t telling = 0, different = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        const struct fact_type *type = facts_type(facts, fact);
        unsigned level = agreements[fact].level;
        different += level_is(type, level, LIKENESS_NONE);
        telling +=
            !(type->traits & FACT_COMMON) && (level == LEVEL_EQUAL || level_is(type, level, LIKENESS_SLIP));
    }
    return telling >= SURELY_TELLING + different;
}

static void guess_all(struct learning *learning, const struct sample *sample, thread_task *guess_some)
{
    (void)array_reserve(&learning->guesses, sample->pairs.count);
    thread_pool_run(learning->evidence->records.pool, sample->pairs.count, PAIRS_AT_A_TIME, guess_some,
                    learning);
}

static double odds_of(int weight)
{
    return exp2(fmax(-200, fmin(200, (double)weight / BIT)));
}

static void guess_strangers(void *context, uint32_t thread, size_t first, size_t end)
{
    (void)thread;
    const struct learning *learning = context;
    const struct model *model = learning->model;
    struct weighing weighing;
    for (size_t pair = first; pair < end; pair++) {
        const struct agreement *agreements = sample_pair(&learning->strangers, pair, model);
        double *chance = &learning->guesses.items[pair].chances[RIVAL_STRANGER];
        *chance = 0;
        if (are_surely_no_strangers(&model->facts, agreements))
            continue;
        model_weigh(model, &learning->priors, agreements, &weighing);
        *chance = weighing.total < -NEGLIGIBLE ? 1 : weight_to_probability(-weighing.total);
    }
}

static void count_strangers(struct learning *learning)
{
    struct fact_estimate *facts = learning->estimates.facts;
    uint32_t count = facts_count(&learning->model->facts);
    for (uint32_t fact = 0; fact < count; fact++)
        memset(facts[fact].strangers, 0, sizeof facts[fact].strangers);
    guess_all(learning, &learning->strangers, guess_strangers);
    for (size_t pair = 0; pair < learning->strangers.pairs.count; pair++) {
        const struct agreement *agreements = sample_pair(&learning->strangers, pair, learning->model);
        for (uint32_t fact = 0; fact < count; fact++)
            facts[fact].strangers[agreements[fact].level] +=
                learning->guesses.items[pair].chances[RIVAL_STRANGER];
    }
}

static size_t histogram_bin(int weight)
{
    int above = weight - MODEL_HISTOGRAM_FROM * BIT;
    return above < 0 ? 0 : min_size((size_t)above / (MODEL_HISTOGRAM_STEP * BIT), MODEL_HISTOGRAM_BINS - 1);
}

static void sum_odds_by_record(struct learning *learning)
{
    const struct sample *sample = &learning->evidence->candidates;
    struct weighing weighing;
    for (size_t pair = 0; pair < sample->pairs.count; pair++)
        learning->odds[sample->pairs.items[pair].earlier] = learning->odds[sample->pairs.items[pair].later] =
            0;
    for (size_t pair = 0; pair < sample->pairs.count; pair++) {
        model_weigh(learning->model, &learning->priors, sample_pair(sample, pair, learning->model),
                    &weighing);
        learning->odds[sample->pairs.items[pair].earlier] += odds_of(weighing.total);
        learning->odds[sample->pairs.items[pair].later] += odds_of(weighing.total);
    }
}

/* Fills in the pair's chance of being each rival, and in the stranger's place that of being one entity.
 * Returns log2 of how much likelier its agreements are than they would be among strangers alone. */
static double find_chances(const struct learning *learning, struct match pair,
                           const struct weighing *weighing, double chances[RIVAL_SLOTS])
{
    double others = 0, all = 1;
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++) {
        int sum = weighing->sums[rival];
        double odds = sum == INT_MAX || sum > weighing->total + NEGLIGIBLE ? 0 : odds_of(-sum);
        all += odds;
        others += chances[rival] = odds * (rival_types[rival].most_per_entity > 0 ? 1 : CAUTION);
    }
    double match = 1 / (1 + others);
    if (learning->evidence->one_to_one)
        match = fmin(match, odds_of(weighing->total) /
                                fmax(learning->odds[pair.earlier], learning->odds[pair.later]));
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        chances[rival] *= (1 - match) / others;
    chances[DUPLICATES] = match;
    return fmax(0, (double)weighing->sums[RIVAL_STRANGER] / BIT + log2(all));
}

static void count_pair(struct estimates *estimates, const struct facts *facts,
                       const struct agreement *agreements, bool has_moved, const double chances[RIVAL_SLOTS])
{
    unsigned present = 0, equal = 0, moved_traits = has_moved ? FACT_OF_ADDRESS : 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        unsigned level = agreements[fact].level, traits = facts->list.items[fact].traits;
        present |= level != LEVEL_MISSING ? traits : 0;
        equal |= level == LEVEL_EQUAL ? traits : 0;
        double *counts = estimates->facts[fact].candidates[traits & moved_traits ? LEVEL_MISSING : level];
        for (size_t rival = 0; rival < RIVAL_SLOTS; rival++)
            counts[rival] += chances[rival];
    }
    for (uint32_t fact = 0; fact < facts_count(facts) && equal & FACT_PROVES; fact++)
        estimates->facts[fact].proven[agreements[fact].level] += chances[DUPLICATES];
    for (size_t rival = 0; rival < RIVAL_SLOTS; rival++)
        estimates->pairs[rival] += chances[rival];
    estimates->addressed += present & FACT_OF_ADDRESS ? chances[DUPLICATES] : 0;
    estimates->moved += has_moved ? chances[DUPLICATES] : 0;
}

static void guess_candidates(void *context, uint32_t thread, size_t first, size_t end)
{
    (void)thread;
    const struct learning *learning = context;
    const struct sample *sample = &learning->evidence->candidates;
    struct weighing weighing;
    for (size_t pair = first; pair < end; pair++) {
        struct guess *guess = &learning->guesses.items[pair];
        model_weigh(learning->model, &learning->priors, sample_pair(sample, pair, learning->model),
                    &weighing);
        *guess = (struct guess){.total = weighing.total, .has_moved = weighing.has_moved};
        guess->bits = find_chances(learning, sample->pairs.items[pair], &weighing, guess->chances);
    }
}

/* The pairs of each kind are taken to come at a rate that the priors give. So the likelihood is that of each
 * pair's agreements, less the number of pairs that are expected not to be strangers. */
static void count_candidates(struct learning *learning)
{
    struct model *model = learning->model;
    const struct sample *sample = &learning->evidence->candidates;
    double bits = 0;
    memset(model->histogram, 0, sizeof model->histogram);
    if (learning->evidence->one_to_one)
        sum_odds_by_record(learning);
    guess_all(learning, sample, guess_candidates);
    for (size_t pair = 0; pair < sample->pairs.count; pair++) {
        const struct guess *guess = &learning->guesses.items[pair];
        bits += guess->bits;
        count_pair(&learning->estimates, &model->facts, sample_pair(sample, pair, model), guess->has_moved,
                   guess->chances);
        model->histogram[histogram_bin(guess->total)]++;
    }
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        bits -= M_LOG2E * learning->estimates.pairs[rival];
    model->likelihood = bits / (double)max_size(sample->pairs.count, 1);
}

/* Counts the levels afresh in those of the samples that are asked for, and sets the weights. */
static void run_round(struct learning *learning, bool strangers, bool candidates)
{
    heartbeat();
    learning->priors =
        priors_of_stored(learning->model, counts_population(learning->evidence->records.counts));
    estimates_begin_round(&learning->estimates);
    if (strangers)
        count_strangers(learning);
    if (candidates)
        count_candidates(learning);
    estimates_end_round(&learning->estimates, candidates);
    dependences_set(learning->model, &learning->suspects, learning->estimates.facts);
}

static void converge(struct learning *learning)
{
    struct model *model = learning->model;
    for (model->rounds = 0; model->rounds < MOST_ROUNDS;) {
        double before = model->likelihood;
        run_round(learning, model->rounds++ % STRANGERS_EVERY == 1, true);
        if (model->rounds > 2 && fabs(model->likelihood - before) < SETTLED)
            break;
    }
}

void model_learn(struct model *model, const struct evidence *evidence)
{
    struct learning learning = {
        .model = model,
        .evidence = evidence,
        .odds = memory_zeroed(evidence->one_to_one ? record_store_count(evidence->records.store) : 0,
                              sizeof *learning.odds)};
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        model->rivals |= (unsigned)rival_types[rival].applies(&model->facts) << rival;
    estimates_open(&learning.estimates, model, evidence);
    draw_strangers(&learning);

    /* First what needs no knowledge of the duplicates: how strangers agree, alone and in company. */
    run_round(&learning, false, false);
    run_round(&learning, true, false);
    run_round(&learning, true, false);
    dependences_find(&learning.suspects, model, &evidence->records, learning.estimates.facts);
    dependences_set(model, &learning.suspects, learning.estimates.facts);
    converge(&learning);
    if (evidence->one_to_one)
        estimates_favour_the_left_over(&learning.estimates);

    estimates_close(&learning.estimates);
    sample_free(&learning.strangers);
    array_free(&learning.suspects);
    array_free(&learning.guesses);
    free(learning.odds);
}
