/* Tests each column by the pairs of rows that are surely about one name's bearer.
 *
 * An anchor is a pair of namesakes that also agree in witnesses: columns in which such pairs agree
 * more often than chance would have it. They must be so rare together that four in five anchors are no
 * accident. Where the name is all that tells, and repeats beyond chance, every pair of namesakes is one. In a
 * file without names, rows that share a contact stand in for namesakes.
 *
 * A column that agrees no more among the anchors than among random pairs is
 * not about the bearer. */
#pragma once

#include "matching/profile/naming.h"

#define FEWEST_ANCHORS 20

struct column_test {
    bool is_witness;  /* and agreement in it alone makes an anchor */
    uint32_t anchors; /* that have a value in it; with fewer than FEWEST_ANCHORS the next two are false */
    bool is_at_chance, mostly_agrees;
};

/* For each column, how often random pairs agree in it. Free the result. */
double *anchors_measure_chance(struct sampled_rows sample);

/* Returns a test for each column; free it. The naming's own columns are not tested. */
struct column_test *anchors_test_columns(struct sampled_rows sample, const struct naming *naming,
                                         const double *chances);
