/* The few pairs that report.html shows in full. They are chosen while the pairs go by, and only their records
 * are fetched. They are personal data, and stay out of report.json. */
#pragma once

#include "common/tuples/pair.h"
#include "common/tuples/truth.h"
#include "redis/state.h"

#define EXAMPLES_OF_A_KIND 5

struct chosen {
    struct match pairs[EXAMPLES_OF_A_KIND];
    size_t count;
};

/* Zeroed, it is empty. */
struct examples {
    struct chosen false_matches, least_certain;
    u64_array correct; /* the true pairs among the results, later record above earlier */
};

void examples_consider(struct examples *examples, const struct truth *truth, const struct match *match);

/* Fills an empty object with "columns", and then "false_matches" and "misses" if there is a truth, or else
 * "least_certain". Each example has "earlier" and "later", the id and the columns' cells, and a match has
 * "score". `clusters` has each record's, or is empty: a miss is then a true pair that is not among the pairs.
 */
int examples_fetch(const struct examples *examples, const struct truth *truth, const u32_array *clusters,
                   struct store *store, const struct schema *schema, json_t *out, struct error *error);

void examples_free(struct examples *examples);
