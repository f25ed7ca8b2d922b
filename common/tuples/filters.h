/* The filters of Xiao, Wang, Lin, Yu and Wang, "Efficient Similarity Joins for Near Duplicate Detection".
 * Each rejects only pairs whose Jaccard similarity is surely under the threshold, and none relies on
 * another having run. The first three are pair_test functions. */
#pragma once

#include "common/tuples/pair.h"

/* Jaccard(x, y) <= min(|x|, |y|) / max(|x|, |y|). */
bool filter_length(const struct pair *pair, struct ratio threshold);

/* A match shares a term among each record's rarest |x| - ceil(t|x|) + 1 (the prefix filter), and enough
 * terms remain after each shared one to reach the overlap needed (the position filter). */
bool filter_prefix(const struct pair *pair, struct ratio threshold);

/* What follows the first shared term must not differ in more terms than the threshold allows. */
bool filter_suffix(const struct pair *pair, struct ratio threshold);

/* Ascending keys: a record's, or the last of them. */
struct span {
    const term_key *keys;
    uint32_t count;
};

/* The heart of the suffix filter: false if the spans surely have fewer than `shared` terms in common. */
bool filter_spans(struct span x, struct span y, uint32_t shared);
