/* How well two records agree in one fact. */
#pragma once

#include <math.h>

#include "matching/records.h"
#include "matching/words.h"

/* Closest first. Each kind of fact uses only some of them. */
enum level {
    LEVEL_EQUAL,
    LEVEL_ONE_EDIT,
    LEVEL_VARIANT, /* a nickname, a name that sounds the same, the same mailbox at another provider */
    LEVEL_TWO_EDITS,
    LEVEL_ONE_PART, /* of a date: its day, its month or its year differs */
    LEVEL_NEARLY_ALL_WORDS,
    LEVEL_CONTAINED, /* one is a part of the other: fewer words, a year for a date, a phone without its area
                        code */
    LEVEL_MOST_WORDS,
    LEVEL_NEAR, /* in amount, time or distance */
    LEVEL_SIMILAR,
    LEVEL_INITIAL,
    LEVEL_SWAPPED, /* the value is in another column of the other row */
    LEVEL_HALF_THE_WORDS,
    LEVEL_SOME_WORDS,
    LEVEL_FEW_WORDS,
    LEVEL_RESEMBLES,  /* a name with half its letters changed */
    LEVEL_UNHEARD_OF, /* another name, but one that hardly anyone has, and so perhaps a garbled one */
    LEVEL_DIFFERENT,
    /* FACT_LEAD's own. */
    LEVEL_BEST_BY_FAR,
    LEVEL_BEST,
    LEVEL_TIED,
    LEVEL_BEST_FOR_ONE,
    LEVEL_OUTDONE,
    LEVEL_MISSING,
};

/* The levels that have a weight. */
#define LEVEL_COUNT LEVEL_MISSING

extern const char *const level_names[LEVEL_COUNT + 1];

/* Weights and rarities are whole hundredths of a bit, so that their sums do not depend on the order of the
 * columns, and a model reads back from its file unchanged. */
#define BIT 100

struct agreement {
    uint8_t level;
    int16_t rarity; /* of what the cells share: -log2 of the share of the other records that have it too */
};

static inline struct agreement agreement_of(enum level level, float rarity)
{
    return (struct agreement){(uint8_t)level, (int16_t)((rarity < 100 ? rarity : 100) * BIT)};
}

/* One fact of the stored records, and the lists that help to compare it. */
struct field {
    const struct records *records;
    const struct words *words;
    uint32_t fact;
};

/* Counts are taken as if this many more records, all unlike, had been seen: four rows say little. */
#define IMAGINED_RECORDS 30
#define BITS_PER_LETTER 4.0F

static inline float rarity_among(uint32_t holders, uint32_t all)
{
    float rarity = log2f((float)(all + IMAGINED_RECORDS) / (float)(max_u32(holders, 2) - 1));
    return rarity > 0 ? rarity : 0;
}

/* Of a value, or of a word in one. */
static inline float rarity_of(struct field field, struct cell text)
{
    return rarity_among(records_holders(field.records, field.fact, text),
                        records_filled(field.records, field.fact));
}

/* Of two spellings, the commoner is likely the right one. */
static inline struct agreement near_agreement(struct field field, enum level level, struct cell a,
                                              struct cell b)
{
    return agreement_of(level, fminf(rarity_of(field, a), rarity_of(field, b)));
}
