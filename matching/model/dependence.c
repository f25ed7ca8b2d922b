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

/* Copies some distinct records, evenly spread, side by side: each fact takes a pass over them. */
struct rows {
    u32_array records;
    struct buffer packed;
};

static void pick_rows(struct rows *rows, const struct learnt_records *records)
{
    const struct record_store *store = records->store;
    uint32_t step = records->counts->counted / MOST_ROWS + 1;
    for (uint32_t record = 0, wait = 0; record < record_store_count(store); record++) {
        if (!record_is(store, record, RECORD_COUNTED) || wait--)
            continue;
        wait = step - 1;
        if (record_is_distinct(store, record))
            array_push(&rows->records, record);
    }
    for (size_t i = 0; i < rows->records.count; i++) {
        record_store_prefetch(store, rows->records.items[min_size(i + 8, rows->records.count - 1)]);
        packed_record packed = record_store_get(store, rows->records.items[i]);
        buffer_append(&rows->packed, packed, packed_size(packed, store->fact_count));
    }
}

static void draw_sharers(struct sample *sample, const struct rows *rows, const struct record_store *store,
                         uint32_t fact)
{
    u64_array keyed = {0};
    packed_record packed = (packed_record)rows->packed.bytes;
    for (size_t i = 0; packed && i < rows->records.count;
         i++, packed += packed_size(packed, store->fact_count))
        if (packed[fact])
            array_push(&keyed, (uint64_t)word_key(packed_cell(packed, store->fact_count, fact)) << 32 |
                                   rows->records.items[i]);
    sort_u64(keyed.items, keyed.count);
    size_t step =
        keyed.count / min_size(MOST_PAIRS, MOST_COMPARISONS / store->fact_count / store->fact_count + 1) + 1;
    struct random random = {0};
    for (size_t i = 1, first = 0; i < keyed.count; i++) {
        if (keyed.items[i] >> 32 != keyed.items[first] >> 32)
            first = i;
        else if (i % step == 0)
            sample_add(sample, store, (uint32_t)keyed.items[i],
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
    const struct facts *facts = &judge->facts;
    struct priors priors = priors_of_stored(judge, 0);
    struct weighing weighing;
    for (size_t pair = 0; pair < sharers->pairs.count; pair++) {
        const struct agreement *agreements = sample_pair(sharers, pair, judge);
        model_weigh(judge, &priors, agreements, &weighing);
        if (weighing.facts[given] <= 0 && agreements[given].level != LEVEL_EQUAL)
            continue;
        /* The rest of an address agrees along with any part of it, so it is no witness. */
        int *witnesses = weighing.facts, sum = 0;
        for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
            if (fact == given ||
                (fact_has(facts, given, FACT_OF_ADDRESS) && fact_has(facts, fact, FACT_OF_ADDRESS)))
                witnesses[fact] = 0;
            sum += witnesses[fact];
        }
        for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
            if (fact == given || agreements[fact].level == LEVEL_MISSING)
                continue;
            tallies[fact].pairs++;
            tallies[fact].strangers[agreements[fact].level] += sum - witnesses[fact] <= SURELY_STRANGERS;
        }
    }
}

/* Fills in the suspect's shares, and returns whether any is raised. */
static bool examine(struct suspect *suspect, const struct tally *tally, const struct fact_type *type,
                    const by_level u)
{
    memcpy(suspect->shares, tally->strangers, sizeof suspect->shares);
    double strangers = shares_from_counts(suspect->shares, u, type, PRIOR_STRENGTH), found = 0, expected = 0;
    bool any = false;
    for (unsigned level = 0; level < type->level_count; level++) {
        found += suspect->shares[level];
        expected += u[level];
        any |= suspect->raised[level] =
            found > 2 * expected &&
            (found - expected) * strangers >= FEWEST_PAIRS + MISJUDGED_SHARE * tally->pairs;
    }
    return any;
}

void dependences_find(suspect_array *suspects, const struct model *judge,
                      const struct learnt_records *records, const struct fact_estimate *estimates)
{
    const struct facts *facts = &judge->facts;
    struct rows rows = {0};
    pick_rows(&rows, records);
    for (uint32_t given = 0; given < facts_count(facts); given++) {
        struct sample sharers = {0};
        struct tally *tallies = memory_zeroed(facts_count(facts), sizeof *tallies);
        draw_sharers(&sharers, &rows, records->store, given);
        records->compare(records->context, &sharers, false);
        tally_strangers(tallies, &sharers, judge, given);
        for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
            struct suspect suspect = {.fact = fact, .given = given};
            if (examine(&suspect, &tallies[fact], facts_type(facts, fact), estimates[fact].u))
                array_push(suspects, suspect);
        }
        free(tallies);
        sample_free(&sharers);
    }
    array_free(&rows.records);
    buffer_free(&rows.packed);
}

static double share_up_to(const by_level shares, unsigned level)
{
    double sum = 0;
    for (unsigned closer = 0; closer <= level; closer++)
        sum += shares[closer];
    return sum;
}

/* A level too rare to be seen among the strangers loses as much as the next looser one that was. */
static struct dependence limit_weights(const struct suspect *suspect, const struct model *model,
                                       const struct fact_estimate *estimate)
{
    struct dependence dependence = {.fact = suspect->fact, .given = suspect->given};
    int limit = MODEL_NO_LIMIT, loss = 0;
    for (unsigned level = facts_type(&model->facts, suspect->fact)->level_count; level--;) {
        int weight = model->of_fact[suspect->fact].weights[level][RIVAL_STRANGER];
        if (suspect->raised[level]) {
            double share = share_up_to(suspect->shares, level);
            limit = weight_of_odds(fmax(1, share_up_to(estimate->m, level) / share));
            loss = weight_of_odds(share / share_up_to(estimate->u, level));
        } else if (loss && weight - loss > limit) {
            limit = weight - loss;
        }
        dependence.limits[level] = (int16_t)limit;
    }
    return dependence;
}

void dependences_set(struct model *model, const suspect_array *suspects,
                     const struct fact_estimate *estimates)
{
    model->dependences.count = 0;
    for (size_t i = 0; i < suspects->count; i++)
        array_push(&model->dependences,
                   limit_weights(&suspects->items[i], model, &estimates[suspects->items[i].fact]));
}
