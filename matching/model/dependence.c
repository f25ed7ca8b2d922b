#include "matching/model/dependence.h"

#include "common/base/random.h"

#define MOST_ROWS 32768
#define MOST_PAIRS 2000          /* for one fact */
#define MOST_COMPARISONS 2000000 /* of cells, for all facts together */
#define SURELY_STRANGERS (-6 * BIT)
/* At most 2^-6 of duplicates can look that unlike, and they agree in everything: allow for them. */
#define MISJUDGED_SHARE 0.02
#define FEWEST_PAIRS 3
#define PRIOR_STRENGTH 10

/* The least hash of the cell's words: cells share it about as often as they share words. */
static uint32_t word_key(struct cell rest)
{
    uint32_t key = UINT32_MAX;
    while (rest.length)
        key = min_u32(key, (uint32_t)cell_hash(cell_take_word(&rest)));
    return key;
}

static void draw_sharers(struct sample *sample, const struct model *model, const struct records *records,
                         uint32_t fact)
{
    u64_array keyed = {0};
    for (uint32_t record = 0, held = 0; record < records_count(records); record++) {
        if (!records_have(records, record) || held++ % (records->held_count / MOST_ROWS + 1))
            continue;
        struct cell cell =
            records_is_distinct(records, record) ? records_cell(records, record, fact) : NO_CELL;
        if (cell.length)
            array_push(&keyed, (uint64_t)word_key(cell) << 32 | record);
    }
    sort_u64(keyed.items, keyed.count);
    size_t most =
        min_size(MOST_PAIRS, MOST_COMPARISONS / facts_count(&model->facts) / facts_count(&model->facts) + 1);
    size_t step = keyed.count / most + 1;
    struct random random = {0};
    for (size_t i = 1, first = 0; i < keyed.count; i++) {
        if (keyed.items[i] >> 32 != keyed.items[first] >> 32)
            first = i;
        else if (i % step == 0)
            sample_add(sample, records, model, (uint32_t)keyed.items[i],
                       (uint32_t)keyed.items[first + random_below(&random, (uint32_t)(i - first))]);
    }
    array_free(&keyed);
}

struct tally {
    by_level strangers;
    double pairs; /* strangers or not */
};

static void tally_strangers(struct tally *tallies, const struct sample *sharers, const struct model *judge,
                            uint32_t given)
{
    struct weighing weighing;
    for (size_t pair = 0; pair < sharers->pairs.count; pair++) {
        const struct agreement *agreements = sample_pair(sharers, pair, judge);
        model_weigh(judge, 0, agreements, &weighing);
        if (weighing.facts[given] <= 0 && agreements[given].level != LEVEL_EQUAL)
            continue;
        /* The rest of an address agrees along with any part of it, so it is no witness. */
        bool is_address = fact_is_of_an_address(facts_kind(&judge->facts, given));
        int witnesses[MOST_FACTS], sum = 0;
        for (uint32_t fact = 0; fact < facts_count(&judge->facts); fact++) {
            bool goes_along =
                fact == given || (is_address && fact_is_of_an_address(facts_kind(&judge->facts, fact)));
            sum += witnesses[fact] = goes_along ? 0 : weighing.facts[fact];
        }
        for (uint32_t fact = 0; fact < facts_count(&judge->facts); fact++) {
            if (fact == given || agreements[fact].level == LEVEL_MISSING)
                continue;
            tallies[fact].pairs++;
            tallies[fact].strangers[agreements[fact].level] += sum - witnesses[fact] <= SURELY_STRANGERS;
        }
    }
}

/* Fills in the suspect's shares, and returns whether any is raised. */
static bool examine(struct suspect *suspect, const struct tally *tally, const by_level u)
{
    memcpy(suspect->shares, tally->strangers, sizeof suspect->shares);
    double strangers = shares_from_counts(suspect->shares, u, PRIOR_STRENGTH), found = 0, expected = 0;
    bool any = false;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        found += suspect->shares[level];
        expected += u[level];
        any |= suspect->raised[level] =
            found > 2 * expected &&
            (found - expected) * strangers >= FEWEST_PAIRS + MISJUDGED_SHARE * tally->pairs;
    }
    return any;
}

void dependences_find(suspect_array *suspects, const struct model *judge, const struct records *records,
                      by_level *u)
{
    for (uint32_t given = 0; given < facts_count(&judge->facts); given++) {
        struct sample sharers = {0};
        struct tally *tallies = memory_zeroed(facts_count(&judge->facts), sizeof *tallies);
        draw_sharers(&sharers, judge, records, given);
        tally_strangers(tallies, &sharers, judge, given);
        for (uint32_t fact = 0; fact < facts_count(&judge->facts); fact++) {
            struct suspect suspect = {.fact = fact, .given = given};
            if (examine(&suspect, &tallies[fact], u[fact]))
                array_push(suspects, suspect);
        }
        free(tallies);
        sample_free(&sharers);
    }
}

static double share_up_to(const by_level shares, int level)
{
    double sum = 0;
    for (int closer = 0; closer <= level; closer++)
        sum += shares[closer];
    return sum;
}

/* A level too rare to be seen among the strangers loses as much as the next looser one that was. */
static struct dependence limit_weights(const struct suspect *suspect, const struct fact_model *fact,
                                       const by_level m, const by_level u)
{
    struct dependence dependence = {.fact = suspect->fact, .given = suspect->given};
    int limit = MODEL_NO_LIMIT, loss = 0;
    for (int level = LEVEL_COUNT - 1; level >= 0; level--) {
        if (suspect->raised[level]) {
            double share = share_up_to(suspect->shares, level);
            limit = weight_of_odds(fmax(1, share_up_to(m, level) / share));
            loss = weight_of_odds(share / share_up_to(u, level));
        } else if (loss && fact->weights[level] - loss > limit) {
            limit = fact->weights[level] - loss;
        }
        dependence.limits[level] = limit;
    }
    return dependence;
}

void dependences_set(struct model *model, const suspect_array *suspects, by_level *m, by_level *u)
{
    model->dependences.count = 0;
    for (size_t i = 0; i < suspects->count; i++) {
        uint32_t fact = suspects->items[i].fact;
        array_push(&model->dependences,
                   limit_weights(&suspects->items[i], &model->weights[fact], m[fact], u[fact]));
    }
}
