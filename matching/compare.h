/* Compares two rows: for each column, a level of agreement and how common the thing agreed on is. */
#pragma once

#include "matching/column.h"

/* Closest first. */
enum level {
    LEVEL_EQUAL,
    LEVEL_ONE_EDIT,
    LEVEL_TWO_EDITS,
    LEVEL_CONTAINED, /* one is a part of the other: fewer words, initials, a phone without its area code */
    LEVEL_MOST_WORDS,
    LEVEL_SIMILAR,
    LEVEL_SWAPPED, /* the value is in another column of the other row */
    LEVEL_SOME_WORDS,
    LEVEL_DIFFERENT,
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
    int16_t rarity; /* of what the cells share: -log2 of the share of the other rows that have it too */
};

/* Fills in an agreement for each column. `kinds` has an enum kind for each. */
void compare_rows(const struct roster *roster, const uint8_t *kinds, uint32_t earlier, uint32_t later,
                  struct agreement *agreements);
