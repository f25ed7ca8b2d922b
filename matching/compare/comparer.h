/* Two records that are being compared, and what a fact's type may ask about them. Each thread has a comparer
 * of its own, and it changes nothing that is shared. */
#pragma once

#include <math.h>

#include "matching/records/counts.h"

struct bags;

struct comparer {
    const struct facts *facts;
    const struct words *words;
    const struct counts *counts;
    packed_record earlier, later;
    struct cell *a, *b;          /* their cells, for each fact */
    uint32_t uncounted;          /* 1 if the later record is not among the counts, or else 0 */
    uint64_t a_number, b_number; /* each rises whenever that record is replaced */
    struct bags *bags;           /* see overlap.h */
};

/* Counts are taken as if this many more records, all unlike, had been seen: four rows say little. */
#define IMAGINED_RECORDS 30
#define BITS_PER_LETTER 4.0F

static inline const struct fact *field_fact(struct field field)
{
    return &field.comparer->facts->list.items[field.fact];
}

/* The fact that this one uses at a place in its type's `uses`. Its number may be NO_FACT. */
static inline struct field field_used(struct field field, unsigned place)
{
    return (struct field){field.comparer, field_fact(field)->uses[place]};
}

/* The earlier and the later record's cell. Both are empty for NO_FACT. */
static inline struct cell field_a(struct field field)
{
    return field.fact == NO_FACT ? NO_CELL : field.comparer->a[field.fact];
}

static inline struct cell field_b(struct field field)
{
    return field.fact == NO_FACT ? NO_CELL : field.comparer->b[field.fact];
}

/* How many distinct records have this as the fact's value, or as a word of it. */
static inline uint32_t holders_of(struct field field, struct cell text)
{
    return counts_holders(field.comparer->counts, field.fact, counts_tag(text), field.comparer->uncounted);
}

static inline float rarity_among(uint32_t holders, uint32_t all)
{
    float rarity = log2_of(all + IMAGINED_RECORDS) - log2_of(max_u32(holders, 2) - 1);
    return rarity > 0 ? rarity : 0;
}

/* Of a value, or of a word in one. */
static inline float rarity_of(struct field field, struct cell text)
{
    return rarity_among(holders_of(field, text), counts_filled(field.comparer->counts, field.fact));
}

/* Of two spellings, the commoner is likely the right one. */
static inline float rarity_of_either(struct field field, struct cell a, struct cell b)
{
    return rarity_among(max_u32(holders_of(field, a), holders_of(field, b)),
                        counts_filled(field.comparer->counts, field.fact));
}

static inline struct agreement near_agreement(struct field field, unsigned level, struct cell a,
                                              struct cell b)
{
    return agreement_of(level, rarity_of_either(field, a, b));
}

static inline float least_of(float a, float b)
{
    return a < b ? a : b;
}

static inline float most_of(float a, float b)
{
    return a > b ? a : b;
}
