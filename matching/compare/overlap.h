/* Comparing the names of organisations and things, and long texts, by the words that they share.
 *
 * A word counts for its rarity, so that sharing "university" is next to nothing. A word is shared if the
 * other text has it, a misspelling or an abbreviation of it, or its letters with the spaces put elsewhere. */
#pragma once

#include "matching/compare/level.h"

struct overlap {
    float similarity; /* from 0 to 1: the geometric mean of the shares of each text that the other has */
    float best_share; /* the greater of the two */
    float shared_bits;
};

/* The field is a graded one, and both cells are there. */
struct overlap overlap_of(struct field field, struct cell a, struct cell b);

/* These take cells that are there and are not equal. */
struct agreement compare_overlap(struct field field, struct cell a, struct cell b);
