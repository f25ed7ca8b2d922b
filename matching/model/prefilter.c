#include "matching/model/prefilter.h"

#include <assert.h>

#include "matching/model/bigrams.h"

/* For what bigrams cannot show, such as a nickname, and for values that are rarer than usual. */
#define SLACK (6 * BIT)
#define LONG 24 /* in a longer cell, bigrams begin to share their bits */
/* A threshold below this asks for pairs that are not close. */
#define LEAST_THRESHOLD 0.01
static_assert(PACKED_SLACK >= BIGRAMS_OVERREAD, "the cells come from packed records");

static int most(int a, int b)
{
    return a > b ? a : b;
}

/* The most that a value weighs which is alike but not equal. */
static int weight_of_alike(const struct fact_type *type, const struct fact_model *weights)
{
    int best = weights->weights[fact_type_last_level(type)][RIVAL_STRANGER];
    for (unsigned level = 0; level < type->level_count; level++)
        if (level_is(type, level, LIKENESS_SLIP) ||
            (level_is(type, level, LIKENESS_PARTIAL) && type->levels[level].m >= 0.02))
            best = most(best, weights->weights[level][RIVAL_STRANGER]);
    return best;
}

void prefilter_set(struct prefilter *prefilter, const struct standard *standard)
{
    const struct model *model = standard->model;
    uint32_t count = facts_count(&model->facts);
    *prefilter =
        (struct prefilter){.is_on = count <= PREFILTER_MOST_FACTS && standard->threshold >= LEAST_THRESHOLD,
                           .least = VERDICT_CLOSE_FROM - SLACK + standard->priors.population,
                           .moved = model->moved[RIVAL_STRANGER]};
    for (uint32_t number = 0; number < count && prefilter->is_on; number++) {
        const struct fact *fact = &model->facts.list.items[number];
        const struct fact_model *weights = &model->of_fact[number];
        int equal = weights->weights[LEVEL_EQUAL][RIVAL_STRANGER] * fact->scale / 100,
            alike = weight_of_alike(fact->type, weights) * fact->scale / 100,
            different =
                weights->weights[fact_type_last_level(fact->type)][RIVAL_STRANGER] * fact->scale / 100;
        alike = alike < equal ? alike : equal;
        prefilter->facts[number] = (struct prefilter_fact){{[GRADE_DIFFERENT] = different,
                                                            [GRADE_SIMILAR] = (alike + different) / 2,
                                                            [GRADE_SLIP] = alike,
                                                            [GRADE_EQUAL] = equal},
                                                           fact->traits & FACT_OF_ADDRESS};
        prefilter->passing |= (uint64_t)((fact->traits & (FACT_BAG | FACT_DECIDES)) != 0) << number;
    }
}

static inline uint64_t mark_of(uint64_t bigrams)
{
    return (uint64_t)1 << (bigrams * 0x9e3779b97f4a7c15 >> 58);
}

static bool passes_anyway(const struct prefilter *prefilter, const struct comparer *comparer)
{
    for (uint64_t rest = prefilter->passing; rest; rest &= rest - 1) {
        uint32_t fact = (uint32_t)__builtin_ctzll(rest);
        if (comparer->a[fact].length &&
            (fact_has(comparer->facts, fact, FACT_BAG) || cells_equal(comparer->a[fact], comparer->b[fact])))
            return true;
    }
    return false;
}

static bool is_among(const uint64_t *bigrams, uint32_t count, uint64_t wanted)
{
    for (uint32_t i = 0; i < count; i++)
        if (bigrams[i] == wanted)
            return true;
    return false;
}

/* A slip changes at most three of a cell's bigrams. Similar cells share two in five of the shorter one's. The
 * grades cannot be predicted, so they are added up without a branch. */
static inline enum grade grade_of(uint64_t own, uint64_t other, uint32_t shorter)
{
    uint32_t shared = count_bits(own & other), fewest = (2 * min_u32(shorter, LONG) + 8) / 5;
    bool is_equal = own == other, is_similar = is_equal | (shared >= fewest),
         is_slip = is_similar & (shared + 3 > min_u32(shorter, LONG) * 15 / 16);
    return (enum grade)((other != 0) + is_similar + is_slip + is_equal);
}

bool prefilter_drops(struct prefilter *prefilter, const struct comparer *comparer)
{
    if (!prefilter->is_on || passes_anyway(prefilter, comparer))
        return false;
    uint32_t count = facts_count(comparer->facts);
    if (prefilter->b_number != comparer->b_number) {
        bigrams_of_cells(comparer->b, count, prefilter->bigrams);
        prefilter->marks = 0;
        for (uint32_t fact = 0; fact < count; fact++)
            prefilter->marks |= mark_of(prefilter->bigrams[fact]);
        prefilter->b_number = comparer->b_number;
    }
    uint64_t bigrams[PREFILTER_MOST_FACTS];
    bigrams_of_cells(comparer->a, count, bigrams);
    int sum = 0, address = 0;
    bool differ = false;
    for (uint32_t fact = 0; fact < count; fact++) {
        const struct prefilter_fact *weights = &prefilter->facts[fact];
        uint64_t own = bigrams[fact], other = prefilter->bigrams[fact];
        if (!own)
            continue;
        enum grade grade = grade_of(own, other, min_u32(comparer->a[fact].length, comparer->b[fact].length));
        if ((grade <= GRADE_DIFFERENT) & !!(prefilter->marks & mark_of(own)) &&
            is_among(prefilter->bigrams, count, own))
            grade = GRADE_EQUAL;
        int weight = weights->by_grade[grade];
        differ |= other && own != other;
        address += weights->is_of_address ? weight : 0;
        sum += weight;
    }
    return differ && sum - address + most(address, prefilter->moved) < prefilter->least;
}
