/* The few pairs and clusters that report.html shows in full. Pairs are chosen while the pairs go by, and only
 * their records are fetched. They are personal data, and stay out of report.json. */
#pragma once

#include "common/tuples/pair.h"
#include "common/tuples/truth.h"
#include "redis/state.h"

#define EXAMPLES_OF_A_KIND 5
#define EXAMPLES_SHORTLISTED 30 /* of a kind, from which the most varied are taken */

struct chosen {
    struct match pairs[EXAMPLES_SHORTLISTED];
    size_t count;
};

/* Zeroed, it is empty. */
struct examples {
    struct chosen false_matches, least_certain, near_misses;
    u64_array correct; /* the true pairs among the results, later record above earlier */
};

void examples_consider(struct examples *examples, const struct truth *truth, const struct match *match);
/* A candidate that scored under the threshold. */
void examples_consider_near_miss(struct examples *examples, const struct match *match);

/* Fills an empty object with "columns", and then "false_matches" and "misses" if there is a truth, or else
 * "least_certain" and "near_misses". Each example has "earlier" and "later", the id and the columns' cells,
 * and a match has "score". `clusters` has each record's, or is empty: a miss is then a true pair that is not
 * among the pairs.
 */
int examples_fetch(const struct examples *examples, const struct truth *truth, const u32_array *clusters,
                   struct store *store, const struct schema *schema, json_t *out, struct error *error);

/* Adds "largest": the largest clusters of three or more, each with its "id", "size" and first "rows". `sizes`
 * has each cluster's, at the record that `clusters` names it by. `stable_ids` may be empty. */
int examples_fetch_largest(const u32_array *clusters, const u32_array *sizes, const struct text_pool *ids,
                           const u64_array *stable_ids, struct store *store, const struct schema *schema,
                           json_t *out, struct error *error);

void examples_free(struct examples *examples);
