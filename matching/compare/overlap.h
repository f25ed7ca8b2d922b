/* Comparing the names of organisations and things, and long texts, by the words that they share.
 *
 * A word counts for its rarity, so that sharing "university" is next to nothing. A word is shared if the
 * other text has it, a misspelling or an abbreviation of it, or its letters with the spaces put elsewhere.
 * The fields here have FACT_BAG, and both records have a value. */
#pragma once

#include "matching/compare/comparer.h"

enum overlap_level {
    OVERLAP_EQUAL,
    OVERLAP_ONE_EDIT,
    OVERLAP_NEARLY_ALL,
    OVERLAP_CONTAINED,
    OVERLAP_MOST,
    OVERLAP_HALF,
    OVERLAP_SOME,
    OVERLAP_FEW,
    OVERLAP_DIFFERENT,
};

/* A table of those levels. Each argument is a pair in brackets: the shares among duplicates and among
 * look-alikes. */
// clang-format off
#define OVERLAP_SHARES(duplicates, look_alikes) .m = (duplicates), .look_alike = (look_alikes)
#define OVERLAP_LEVELS(equal, one_edit, nearly_all, contained, most, half, some, few, different) {                     \
    [OVERLAP_EQUAL]      = {"equal",            OVERLAP_SHARES equal,      .u = 0.005, .step = 6, .likeness = LIKENESS_SAME}, \
    [OVERLAP_ONE_EDIT]   = {"one_edit",         OVERLAP_SHARES one_edit,   .u = 0.002, .step = 6, .likeness = LIKENESS_SLIP}, \
    [OVERLAP_NEARLY_ALL] = {"nearly_all_words", OVERLAP_SHARES nearly_all, .u = 0.002, .step = 5},                     \
    [OVERLAP_CONTAINED]  = {"contained",        OVERLAP_SHARES contained,  .u = 0.003, .step = 4},                     \
    [OVERLAP_MOST]       = {"most_words",       OVERLAP_SHARES most,       .u = 0.006, .step = 4},                     \
    [OVERLAP_HALF]       = {"half_the_words",   OVERLAP_SHARES half,       .u = 0.008, .step = 3},                     \
    [OVERLAP_SOME]       = {"some_words",       OVERLAP_SHARES some,       .u = 0.02,  .step = 2},                     \
    [OVERLAP_FEW]        = {"few_words",        OVERLAP_SHARES few,        .u = 0.02,  .step = 1},                     \
    [OVERLAP_DIFFERENT]  = {"different",        OVERLAP_SHARES different,  .likeness = LIKENESS_NONE}}
// clang-format on

/* A comparer's memory of the texts in hand. */
struct bags *bags_open(uint32_t fact_count);
void bags_close(struct bags *bags);

/* From 0 to 1: the geometric mean of the shares of each text that the other has. */
float overlap_similarity(struct field field);

/* The rarity of all the later text's words. */
float overlap_own_bits(struct field field);

/* Gives an enum overlap_level. */
struct agreement compare_overlap(struct field field, struct cell a, struct cell b);
