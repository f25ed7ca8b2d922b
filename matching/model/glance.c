#include "matching/model/glance.h"

#include <assert.h>

#include "matching/model/bigrams.h"
#include "matching/model/verdict.h"

/* For what a glance cannot see, such as a nickname, and for values that are rarer than usual. */
#define SLACK (8 * BIT)
static_assert(RECORD_SLACK >= BIGRAMS_OVERREAD, "the cells come from the record store");
#define LONG 24 /* in a longer cell, bigrams begin to share their bits */

/* Whether they share two in five of the shorter one's bigrams. */
static bool are_alike(uint64_t shared, uint32_t shorter)
{
    return count_bits(shared) >= (2 * min_u32(shorter, LONG) + 8) / 5;
}

static uint64_t mark_of(uint64_t bigrams)
{
    return (uint64_t)1 << (bigrams * 0x9e3779b97f4a7c15 >> 58);
}

static int most(int a, int b)
{
    return a > b ? a : b;
}

static int weigh(const struct glance *glance, const struct model *model, uint32_t fact, uint64_t own,
                 uint32_t length)
{
    const int *weights = model->weights[fact].weights;
    if (own == glance->bigrams[fact])
        return weights[LEVEL_EQUAL];
    if (are_alike(own & glance->bigrams[fact], min_u32(length, glance->lengths[fact])))
        return most(most(weights[LEVEL_ONE_EDIT], weights[LEVEL_CONTAINED]), weights[LEVEL_TWO_EDITS]);
    for (uint32_t other = 0; glance->marks & mark_of(own) && other < facts_count(&model->facts); other++)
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
        bigrams_of_cells(cells, count, glance->bigrams);
        glance->marks = 0;
        for (uint32_t fact = 0; fact < count; fact++) {

            glance->lengths[fact] = cells[fact].length;
            glance->marks |= mark_of(glance->bigrams[fact]);
        }
        glance->prior = model_prior(model, records) - model->partners;
        glance->record = later + 1;
    }
    uint64_t bigrams[COUNT_OF(cells)];
    records_get(records, earlier, cells);
    bigrams_of_cells(cells, count, bigrams);
    int sum = glance->prior, address = 0;
    bool differ = false;
    for (uint32_t fact = 0; fact < count; fact++) {
        const struct fact *about = &model->facts.list.items[fact];
        if (!cells[fact].length)
            continue;
        uint64_t own = bigrams[fact];
        if (fact_is_graded(about->kind) || (about->kind == FACT_DECISIVE && own == glance->bigrams[fact]))
            return false;
        differ |= glance->bigrams[fact] && own != glance->bigrams[fact];
        *(fact_is_of_an_address(about->kind) ? &address : &sum) +=
            weigh(glance, model, fact, own, cells[fact].length) * about->scale / 100;
    }
    return differ && sum + most(address, model->moved) + SLACK < VERDICT_CLOSE_FROM;
}
