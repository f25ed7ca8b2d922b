#include "matching/model/weighing.h"

#include <limits.h>

#include "matching/facts/rivals.h"

/* A value's count includes its own entity's records, so it is only partly a measure of chance agreement. */
#define TRUST_IN_RARITY 70 /* per cent */
/* Random pairs cannot show how seldom strangers share many rare words, so past this many bits the words' own
 * rarity adds to a text's weight. It adds only in part, since words come in phrases. */
#define SAMPLED_BITS (12 * BIT)
#define TRUST_IN_WORDS 40
#define FEWEST_RECORDS 4

static inline int least(int a, int b)
{
    return a < b ? a : b;
}

static inline int most(int a, int b)
{
    return a > b ? a : b;
}

static struct priors priors_from(const struct model *model, uint32_t population, int lowest)
{
    struct priors priors = {.population = weight_of_odds(max_u32(population, FEWEST_RECORDS))};
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++) {
        priors.against[rival] = most(model->priors[rival], lowest);
        priors.applies |= rival_types[rival].needs ? 0 : 1u << rival;
    }
    priors.against[RIVAL_STRANGER] -= priors.population;
    return priors;
}

struct priors priors_of_stored(const struct model *model, uint32_t population)
{
    return priors_from(model, population, INT_MIN);
}

struct priors priors_of_look_up(const struct model *model, uint32_t population)
{
    return priors_from(model, population, 0);
}

static inline int scaled(int weight, const struct fact *fact)
{
    return fact->scale == 100 ? weight : weight * fact->scale / 100;
}

static inline int weigh_fact(const struct fact_model *weights, const struct fact *fact,
                             struct agreement agreement)
{
    int weight = weights->weights[agreement.level][RIVAL_STRANGER];
    if (fact->traits & FACT_BAG)
        return agreement.level == LEVEL_MISSING
                   ? 0
                   : weight + most(0, agreement.rarity - SAMPLED_BITS) * TRUST_IN_WORDS / 100;
    int if_equal = weights->weights[LEVEL_EQUAL][RIVAL_STRANGER] +
                   (agreement.rarity - weights->usual_rarity) * TRUST_IN_RARITY / 100;
    /* A misspelt "smith" tells no more than "smith". */
    int limited = agreement.level == LEVEL_EQUAL ? if_equal : least(weight, if_equal);
    return fact->traits & FACT_ONLY_FOR_RIVALS || agreement.level == LEVEL_MISSING ? 0 : limited;
}

/* Of two facts that go together, the stronger counts in full. */
static void apply_dependences(const struct model *model, const struct agreement *agreements, int *weights)
{
    int alone[MOST_FACTS];
    memcpy(alone, weights, facts_count(&model->facts) * sizeof *weights);
    for (size_t i = 0; i < model->dependences.count; i++) {
        const struct dependence *dependence = &model->dependences.items[i];
        uint32_t fact = dependence->fact;
        if (alone[fact] <= 0 || alone[dependence->given] < alone[fact])
            continue;
        int limit = least(dependence->limits[agreements[fact].level], alone[fact]);
        /* On a tie each limits the other, so each gives up half: no rule may follow the columns' order. */
        weights[fact] =
            least(weights[fact], alone[dependence->given] == alone[fact] ? (limit + alone[fact]) / 2 : limit);
    }
}

/* An agreement that strangers often have says no more against a rival than against them. */
static inline int most_against_rivals(const struct fact *fact, int against_stranger)
{
    return fact->traits & FACT_ONLY_FOR_RIVALS ? INT16_MAX : least(most(against_stranger, 0), INT16_MAX);
}

int weighing_part(const struct weighing *weighing, const struct model *model, enum rival rival, uint32_t fact,
                  const struct agreement *agreements)
{
    const struct fact *about = &model->facts.list.items[fact];
    if (rival == RIVAL_STRANGER || (weighing->has_moved && about->traits & FACT_OF_ADDRESS))
        return weighing->facts[fact];
    return least(scaled(model->of_fact[fact].weights[agreements[fact].level][rival], about),
                 most_against_rivals(about, weighing->facts[fact]));
}

/* Adds weighing_part for every rival at once. The usual case is written so that it becomes vector code. */
static inline void add_parts(int *sums, const int16_t *weights, const struct fact *fact, int against_stranger)
{
    int16_t limit = (int16_t)most_against_rivals(fact, against_stranger);
    if (fact->scale == 100)
        for (size_t rival = 0; rival < RIVAL_SLOTS; rival++)
            sums[rival] += weights[rival] < limit ? weights[rival] : limit;
    else
        for (size_t rival = 0; rival < RIVAL_SLOTS; rival++)
            sums[rival] += least(scaled(weights[rival], fact), limit);
}

void model_weigh(const struct model *model, const struct priors *priors, const struct agreement *agreements,
                 struct weighing *weighing)
{
    const struct fact *facts = model->facts.list.items;
    uint32_t count = facts_count(&model->facts);
    int *bits = weighing->facts;
    for (uint32_t fact = 0; fact < count; fact++)
        bits[fact] = scaled(weigh_fact(&model->of_fact[fact], &facts[fact], agreements[fact]), &facts[fact]);
    if (model->dependences.count)
        apply_dependences(model, agreements, bits);
    int address = 0, against_stranger = 0, sums[RIVAL_SLOTS] = {0};
    for (uint32_t fact = 0; fact < count; fact++)
        address += facts[fact].traits & FACT_OF_ADDRESS ? bits[fact] : 0;
    bool has_moved = weighing->has_moved = address < model->moved[RIVAL_STRANGER];

    unsigned applies = priors->applies, moved_traits = has_moved ? FACT_OF_ADDRESS : 0;
    for (uint32_t fact = 0; fact < count; fact++) {
        unsigned level = facts[fact].traits & moved_traits ? LEVEL_MISSING : agreements[fact].level;
        bits[fact] = level == LEVEL_MISSING ? 0 : bits[fact];
        against_stranger += bits[fact];
        applies |= level == LEVEL_MISSING ? 0 : model->of_fact[fact].enables;
        add_parts(sums, model->of_fact[fact].weights[level], &facts[fact], bits[fact]);
    }
    sums[RIVAL_STRANGER] = against_stranger;

    applies &= model->rivals;
    weighing->closest = RIVAL_STRANGER;
    weighing->total = INT_MAX;
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++) {
        int sum = sums[rival] + priors->against[rival] + (has_moved ? model->moved[rival] : 0);
        sum = weighing->sums[rival] = applies >> rival & 1 ? sum : INT_MAX;
        weighing->closest = sum < weighing->total ? rival : weighing->closest;
        weighing->total = least(sum, weighing->total);
    }
}
