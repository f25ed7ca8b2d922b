#include "matching/model/model.h"

#include <limits.h>

/* A value's count includes its own entity's records, so it is only partly a measure of chance agreement. */
#define TRUST_IN_RARITY 0.7
/* Random pairs cannot show how seldom strangers share many rare words, so past this many bits the words' own
 * rarity adds to a text's weight. It adds only in part, since words come in phrases. */
#define SAMPLED_BITS (12 * BIT)
#define TRUST_IN_WORDS 0.4
#define FEWEST_RECORDS 4
#define PART_OF_A_WHOLE 2

const char *const rival_names[] = {"relative", "twin", "neighbour", "branch", "look_alike", "stranger"};

void model_open(struct model *model, const struct schema *schema)
{
    *model = (struct model){.format = MODEL_FORMAT};
    words_open(&model->words);
    profile_open(&model->profile, schema);
}

static void drop_weights(struct model *model)
{
    facts_close(&model->facts);
    free(model->weights);
    array_free(&model->dependences);
    free(model->correction.weights);
    model->correction = (struct correction){0};
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++) {
        free(model->rivals[kind].weights);
        model->rivals[kind] = (struct rival){0};
    }
}

void model_close(struct model *model)
{
    drop_weights(model);
    profile_close(&model->profile);
    words_close(&model->words);
    *model = (struct model){0};
}

void model_reset(struct model *model)
{
    drop_weights(model);
    facts_open(&model->facts, &model->profile);
    model->weights = memory_zeroed(facts_count(&model->facts) + 1, sizeof *model->weights);
    model->moved = MODEL_NEVER_MOVES;
}

struct rival *model_add_rival(struct model *model, enum rival_kind kind)
{
    struct rival *rival = &model->rivals[kind];
    if (!rival->weights)
        rival->weights = memory_zeroed(facts_count(&model->facts) + 1, sizeof *rival->weights);
    return rival;
}

double weight_to_probability(int weight)
{
    return 1 / (1 + exp2((double)-weight / BIT));
}

int weight_of_odds(double odds)
{
    return (int)lround(log2(odds) * BIT);
}

int model_prior(const struct model *model, const struct records *records)
{
    return model->partners - weight_of_odds(max_u32(records_population(records), FEWEST_RECORDS));
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int scaled(int weight, const struct fact *fact)
{
    return fact->scale == 100 ? weight : weight * fact->scale / 100;
}

static int weigh_fact(const struct fact_model *fact, enum fact_kind kind, struct agreement agreement)
{
    int weight = fact->weights[agreement.level];
    /* Where births are known only in part, the equal ones are no measure for the rest. */
    if (agreement.level >= LEVEL_UNHEARD_OF || (kind == FACT_BIRTH && agreement.level != LEVEL_EQUAL))
        return weight;
    if (fact_is_graded(kind))
        return weight + (agreement.rarity > SAMPLED_BITS
                             ? (int)(TRUST_IN_WORDS * (agreement.rarity - SAMPLED_BITS))
                             : 0);
    int if_equal =
        fact->weights[LEVEL_EQUAL] + (int)(TRUST_IN_RARITY * (agreement.rarity - fact->usual_rarity));
    /* A misspelt "smith" tells no more than "smith". */
    return agreement.level == LEVEL_EQUAL ? if_equal : least(weight, if_equal);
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

static inline int weight_against(const struct model *model, enum rival_kind rival, uint32_t fact,
                                 const struct agreement *agreements, const struct weighing *weighing)
{
    const struct fact *about = &model->facts.list.items[fact];
    int against_stranger = weighing->facts[fact];
    if (rival == RIVAL_COUNT)
        return against_stranger;
    if (agreements[fact].level == LEVEL_MISSING ||
        (weighing->has_moved && fact_is_of_an_address(about->kind)))
        return 0;
    /* An agreement that strangers often have says no more against a rival. */
    int weight = scaled(model->rivals[rival].weights[fact][agreements[fact].level], about);
    /* A thing's name and its description are among the words of its whole, so they add only a part. */
    if (weight > 0 && (about->kind == FACT_NAME || about->kind == FACT_LONG_TEXT) &&
        model->facts.single[FACT_WHOLE] != NO_FACT)
        weight /= PART_OF_A_WHOLE;
    return weight <= 0 || about->kind == FACT_LEAD
               ? weight
               : least(weight, against_stranger > 0 ? against_stranger : 0);
}

int model_weight_against(const struct model *model, enum rival_kind rival, uint32_t fact,
                         const struct agreement *agreements, const struct weighing *weighing)
{
    return weight_against(model, rival, fact, agreements, weighing);
}

/* A file may hold both people and firms, and only a firm has branches. */
static bool are_named(const struct model *model, const struct agreement *agreements)
{
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++)
        if (facts_kind(&model->facts, fact) == FACT_NAME && agreements[fact].level != LEVEL_MISSING)
            return true;
    return false;
}

void model_weigh(const struct model *model, int prior, const struct agreement *agreements,
                 struct weighing *weighing)
{
    const struct fact *facts = model->facts.list.items;
    uint32_t count = facts_count(&model->facts);
    for (uint32_t fact = 0; fact < count; fact++)
        weighing->facts[fact] =
            agreements[fact].level == LEVEL_MISSING
                ? 0
                : scaled(weigh_fact(&model->weights[fact], facts[fact].kind, agreements[fact]), &facts[fact]);
    apply_dependences(model, agreements, weighing->facts);
    int address = 0, sum = prior;
    for (uint32_t fact = 0; fact < count; fact++)
        address += fact_is_of_an_address(facts[fact].kind) ? weighing->facts[fact] : 0;
    weighing->has_moved = address < model->moved;
    for (uint32_t fact = 0; fact < count; fact++) {
        if (weighing->has_moved && fact_is_of_an_address(facts[fact].kind))
            weighing->facts[fact] = 0;
        sum += weighing->facts[fact];
    }
    weighing->closest = RIVAL_COUNT;
    weighing->total = weighing->sums[RIVAL_COUNT] = sum + (weighing->has_moved ? model->moved : 0);
    for (enum rival_kind kind = 0; kind < RIVAL_COUNT; kind++) {
        const struct rival *rival = &model->rivals[kind];
        bool applies = rival->weights && (kind != RIVAL_BRANCH || are_named(model, agreements));
        sum = applies ? rival->prior + (weighing->has_moved ? rival->moved : 0) : INT_MAX;
        for (uint32_t fact = 0; fact < count && applies; fact++)
            sum += weight_against(model, kind, fact, agreements, weighing);
        weighing->sums[kind] = sum;
        if (sum < weighing->total) {
            weighing->total = sum;
            weighing->closest = kind;
        }
    }
}
