#include "datasets/corrupt.h"

/* clang-format off */
static const uint32_t change_weights[CHANGE_COUNT][CONTENT_COUNT] = {
    /*                      name  full  extra  number code  key */
    [CHANGE_INSERT] =      {  9,    8,    4,   12,    0,    0},
    [CHANGE_DELETE] =      { 12,   10,    6,   14,    0,    0},
    [CHANGE_SUBSTITUTE] =  { 24,   16,   10,   40,   50,   60},
    [CHANGE_TRANSPOSE] =   {  6,    6,    3,   14,   30,   40},
    [CHANGE_RESPELL] =     { 16,   22,    5,    0,    0,    0},
    [CHANGE_SWAP_WORDS] =  {  4,    4,    3,    0,    0,    0},
    [CHANGE_SPLIT] =       {  8,    3,    4,    0,    0,    0},
    [CHANGE_JOIN] =        { 14,    6,    6,    0,    0,    0},
    [CHANGE_DROP_WORD] =   {  0,   22,    0,    0,    0,    0},
    [CHANGE_ERASE] =       {  3,    1,   50,    8,    8,    0},
    [CHANGE_REPLACE] =     {  3,    0,    6,   12,   12,    0},
    [CHANGE_SWAP_FIELDS] = {  5,    2,    3,    0,    0,    0},
};
/* clang-format on */

struct corruption {
    struct draft *draft;
    const struct draft *stranger;
    const struct profile *profile;
    uint32_t untouched[PROFILE_MOST_COLUMNS]; /* the weights of the columns that may still be picked */
    uint32_t changes_left;
};

/* Draws an index by weight and zeroes that weight, so that none comes twice. `count` once all are zero. */
static size_t take_weighted(uint32_t *weights, size_t count, struct random *random)
{
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    uint32_t target = random_below(random, total);
    for (size_t i = 0; i < count; target -= weights[i++]) {
        if (target < weights[i]) {
            weights[i] = 0;
            return i;
        }
    }
    return count;
}

static bool same_text(const struct buffer *a, const struct buffer *b)
{
    return a->size == b->size && (!a->size || !memcmp(a->bytes, b->bytes, a->size));
}

static bool replace(struct buffer *cell, const struct buffer *other)
{
    if (!other->size || same_text(cell, other))
        return false;
    cell->size = 0;
    buffer_append(cell, other->bytes, other->size);
    return true;
}

/* A swap counts as a change in each of the two fields. The other field gets no further change. */
static bool swap_fields(struct corruption *corruption, size_t column)
{
    const struct profile *profile = corruption->profile;
    const char *name = profile->columns[column].swaps_with;
    struct buffer *cells = corruption->draft->cells, own = cells[column];
    if (!name || corruption->changes_left < 2)
        return false;
    size_t partner = 0;
    while (strcmp(profile->columns[partner].name, name))
        partner++;
    if (!corruption->untouched[partner] || same_text(&own, &cells[partner]))
        return false;
    cells[column] = cells[partner];
    cells[partner] = own;
    corruption->untouched[partner] = 0;
    corruption->changes_left--;
    return true;
}

static bool try_change(struct corruption *corruption, size_t column, enum change change)
{
    struct draft *draft = corruption->draft;
    if (change == CHANGE_SWAP_FIELDS)
        return swap_fields(corruption, column);
    if (change == CHANGE_REPLACE)
        return replace(&draft->cells[column], &corruption->stranger->cells[column]);
    return change_cell(&draft->cells[column], change, corruption->profile->spellings, &draft->record);
}

/* Tries kinds of change until one applies. An empty cell gets a single try, or it would always be filled. */
static bool change_field(struct corruption *corruption, size_t column)
{
    uint32_t weights[CHANGE_COUNT];
    for (size_t i = 0; i < CHANGE_COUNT; i++)
        weights[i] = change_weights[i][corruption->profile->columns[column].content];
    size_t change;
    while ((change = take_weighted(weights, CHANGE_COUNT, &corruption->draft->record)) < CHANGE_COUNT) {
        if (try_change(corruption, column, (enum change)change))
            return true;
        if (!corruption->draft->cells[column].size)
            break;
    }
    return false;
}

void corrupt_draft(struct draft *draft, const struct draft *stranger, const struct profile *profile,
                   const struct generator_settings *settings)
{
    struct corruption corruption = {draft, stranger, profile,
                                    .changes_left = (uint32_t)settings->changes_per_record};
    size_t count = profile->column_count, column;
    for (size_t i = 0; i < count; i++)
        corruption.untouched[i] = profile->columns[i].change_weight;
    while (corruption.changes_left &&
           (column = take_weighted(corruption.untouched, count, &draft->record)) < count) {
        uint32_t wanted = 1 + random_below(&draft->record, (uint32_t)settings->changes_per_field);
        for (; wanted && corruption.changes_left && change_field(&corruption, column); wanted--)
            corruption.changes_left--;
    }
}
