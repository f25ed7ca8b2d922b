/* Comparing values by their spelling alone, for the types of fact to build on. Each function takes two cells
 * that are there and are not equal. */
#pragma once

#include "matching/compare/comparer.h"

enum text_level {
    TEXT_EQUAL,
    TEXT_ONE_EDIT,
    TEXT_TWO_EDITS,
    TEXT_CONTAINED,
    TEXT_MOST_WORDS,
    TEXT_SIMILAR,
    TEXT_SWAPPED,
    TEXT_SOME_WORDS,
    TEXT_DIFFERENT,
};

enum code_level {
    CODE_EQUAL,
    CODE_ONE_EDIT,
    CODE_TWO_EDITS,
    CODE_CONTAINED,
    CODE_SWAPPED,
    CODE_DIFFERENT,
};

/* Tables of those levels, for a type whose duplicates are equal and different with these shares. */
// clang-format off
#define TEXT_LEVELS(equal, different) { \
    [TEXT_EQUAL]      = LEVEL("equal",      equal, 0.005, SAME), \
    [TEXT_ONE_EDIT]   = LEVEL("one_edit",   0.08,  0.002, SLIP), \
    [TEXT_TWO_EDITS]  = LEVEL("two_edits",  0.03,  0.005, SLIP), \
    [TEXT_CONTAINED]  = LEVEL("contained",  0.04,  0.003, PARTIAL), \
    [TEXT_MOST_WORDS] = LEVEL("most_words", 0.02,  0.006, PARTIAL), \
    [TEXT_SIMILAR]    = LEVEL("similar",    0.02,  0.004, PARTIAL), \
    [TEXT_SWAPPED]    = LEVEL("swapped",    0.01,  0.001, PARTIAL), \
    [TEXT_SOME_WORDS] = LEVEL("some_words", 0.02,  0.02, PARTIAL), \
    [TEXT_DIFFERENT]  = LEVEL("different",  different, 0, NONE)}
#define CODE_LEVELS(equal, different) { \
    [CODE_EQUAL]     = LEVEL("equal",     equal, 0.005, SAME), \
    [CODE_ONE_EDIT]  = LEVEL("one_edit",  0.05,  0.002, SLIP), \
    [CODE_TWO_EDITS] = LEVEL("two_edits", 0.01,  0.005, SLIP), \
    [CODE_CONTAINED] = LEVEL("contained", 0.02,  0.003, PARTIAL), \
    [CODE_SWAPPED]   = LEVEL("swapped",   0.005, 0.001, PARTIAL), \
    [CODE_DIFFERENT] = LEVEL("different", different, 0, NONE)}
/* For a type that has no `compare`. */
#define EXACT_LEVELS(equal, different, equal_by_chance) { \
    LEVEL("equal", equal, equal_by_chance, SAME), \
    LEVEL("different", different, 0, NONE)}
// clang-format on

/* Typing errors, initials, and words added or moved. Gives an enum text_level. */
struct agreement compare_texts(struct field field, struct cell a, struct cell b);

/* Typing errors and dropped prefixes. Gives an enum code_level, as the next does. */
struct agreement compare_codes(struct field field, struct cell a, struct cell b);
/* Typing errors, and day and month changing places. */
struct agreement compare_dates(struct field field, struct cell a, struct cell b);

/* The same agreement among another type's levels. `levels` has its own for each of those above. */
static inline struct agreement agreement_among(struct agreement agreement, const uint8_t *levels)
{
    return (struct agreement){levels[agreement.level], agreement.rarity};
}
