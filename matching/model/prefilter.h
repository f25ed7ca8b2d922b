/* A prefilter on character bigrams, which drops the candidates that cannot come near a match and so spares
 * most of them a full comparison.
 *
 * Each fact is taken as equal, alike or different by the pairs of neighbouring letters that its two cells
 * share, and is given the best weight that it could then have. Where even that sum is far from a match, the
 * pair is none. Each thread has a prefilter of its own. */
#pragma once

#include "matching/compare/comparer.h"
#include "matching/model/verdict.h"

#define PREFILTER_MOST_FACTS 64

/* Each is one more than the last. */
enum grade {
    GRADE_MISSING,
    GRADE_DIFFERENT,
    GRADE_SIMILAR,
    GRADE_SLIP,
    GRADE_EQUAL,
    GRADE_COUNT,
};

struct prefilter {
    bool is_on;
    int least, moved; /* the sum that a pair needs; and the least that an address adds to it */
    struct prefilter_fact {
        int by_grade[GRADE_COUNT];
        bool is_of_address;
    } facts[PREFILTER_MOST_FACTS];
    uint64_t passing; /* a bit for each fact that lets any pair pass: by having a value, if it is a bag, and
                         otherwise by an equal one */

    /* Of the later record, which many pairs share. */
    uint64_t b_number; /* the comparer's when these were worked out */
    uint64_t bigrams[PREFILTER_MOST_FACTS];
    uint64_t
        marks; /* a bit for each of its cells, to see quickly whether a value may stand in another column */
};

/* Call it whenever the standard changes. */
void prefilter_set(struct prefilter *prefilter, const struct standard *standard);

/* Whether the comparer's two records are surely not close. */
bool prefilter_drops(struct prefilter *prefilter, const struct comparer *comparer);
