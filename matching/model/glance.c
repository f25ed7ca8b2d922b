#include "matching/model/glance.h"

#include "matching/model/verdict.h"

/* For what a glance cannot see, such as a nickname, and for values that are rarer than usual. */
#define SLACK (8 * BIT)

/* A bit for each two letters in a row, and for the first and the last letter. */
static uint64_t bigrams_of(struct cell cell)
{
    uint64_t bits = 0;
    uint32_t before = 0;
    for (uint32_t i = 0; i <= cell.length && cell.length; i++) {
        uint32_t letter = i < cell.length ? (unsigned char)cell.text[i] : 1;
        bits |= (uint64_t)1 << ((before * 31 + letter) * 0x9e3779b1u >> 26);
        before = letter;
    }
    return bits;
}

static bool are_alike(uint64_t a, uint64_t b)
{
    int x = __builtin_popcountll(a), y = __builtin_popcountll(b);
    return 5 * __builtin_popcountll(a & b) >= 2 * (x < y ? x : y) + 2;
}

static int most(int a, int b)
{
    return a > b ? a : b;
}

static int weigh(const struct glance *glance, const struct model *model, uint32_t fact, uint64_t own)
{
    const int *weights = model->weights[fact].weights;
    if (own == glance->bigrams[fact])
        return weights[LEVEL_EQUAL];
    if (glance->bigrams[fact] && are_alike(own, glance->bigrams[fact]))
        return most(most(weights[LEVEL_ONE_EDIT], weights[LEVEL_CONTAINED]), weights[LEVEL_TWO_EDITS]);
    for (uint32_t other = 0; other < facts_count(&model->facts); other++)
        if (own == glance->bigrams[other])
            return weights[LEVEL_EQUAL];
    return glance->bigrams[fact] ? weights[LEVEL_DIFFERENT] : 0;
}

bool glance_rules_out(struct glance *glance, const struct model *model, const struct records *records,
                      uint32_t earlier, uint32_t later)
{
    uint32_t count = facts_count(&model->facts);
    struct cell cells[COUNT_OF(glance->bigrams)];
    if (count > COUNT_OF(cells))
        return false;
    if (glance->record != later + 1) {
        records_get(records, later, cells);
        for (uint32_t fact = 0; fact < count; fact++)
            glance->bigrams[fact] = bigrams_of(cells[fact]);
        glance->record = later + 1;
    }
    records_get(records, earlier, cells);
    int sum = model_prior(model, records) - model->partners, address = 0;
    bool differ = false;
    for (uint32_t fact = 0; fact < count; fact++) {
        const struct fact *about = &model->facts.list.items[fact];
        if (!cells[fact].length)
            continue;
        uint64_t own = bigrams_of(cells[fact]);
        if (fact_is_graded(about->kind) || (about->kind == FACT_DECISIVE && own == glance->bigrams[fact]))
            return false;
        differ |= glance->bigrams[fact] && own != glance->bigrams[fact];
        *(fact_is_of_an_address(about->kind) ? &address : &sum) +=
            weigh(glance, model, fact, own) * about->scale / 100;
    }
    return differ && sum + most(address, model->moved) + SLACK < VERDICT_CLOSE_FROM;
}
