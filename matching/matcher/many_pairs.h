/* Works through many pairs of held records, on all the matcher's threads. */
#pragma once

#include "matching/matcher/judge.h"

/* Gets a workspace that has the pair's two records. It may change that pair, and whatever is at `place` in
 * arrays of its own. */
typedef void pair_task(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                       size_t place, void *context);

/* It is quickest where pairs with one later record stand together. */
void many_pairs_run(const struct matcher *matcher, struct match *pairs, size_t count, pair_task *task,
                    void *context);

/* Appends a pair that has not been judged for each distinct pair_key, in order. It sorts the keys. */
void many_pairs_of_keys(u64_array *keys, match_array *pairs);
