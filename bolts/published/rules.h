/* The tests that RIJOIN and RIJOIN+ put to a pair, as Belinski describes them in "Avaliação da blocagem de
 * grandes bases de dados na plataforma de tempo real Apache Storm". `limit` is his global threshold G.
 * Unlike the filters in common/, they drop pairs that are alike and keep some that are not. Where the text
 * can be read in several ways, docs/evidence/thesis.md says which this is. */
#pragma once

#include "bolts/published/tuples.h"

/* Equation 4.1: the sizes differ by at most n(1 - G), n being the larger. */
bool rijoin_sizes_pass(const struct rijoin_pair *pair, struct ratio limit);

/* RIJOIN: of prefixes of n(1 - G) terms, more than the share G of the shorter is in common. */
bool rijoin_prefixes_pass(const struct rijoin_pair *pair, struct ratio limit);

/* RIJOIN+: prefixes of nG/2 terms (Equation 4.2) meet, and the records share L = nG terms. */
bool rijoin_plus_prefixes_pass(const struct rijoin_pair *pair, struct ratio limit);

/* RIJOIN+: a binary search of at most `depth` probes finds the middle term of the first record's suffix in
 * the second's, and Equation 4.4 then reaches Equation 4.3. */
bool rijoin_plus_suffixes_pass(const struct rijoin_pair *pair, struct ratio limit, uint32_t depth);

/* The Jaccard similarity. It decides nothing here; it is the score in the results. */
double rijoin_similarity(const struct rijoin_pair *pair);
