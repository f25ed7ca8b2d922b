/* Why two stored records match, or why not. */
#pragma once

#include <jansson.h>

#include "redis/state.h"

/* Returns NULL after an error. All bits come as two sums, `stranger` and `rival`. The object has:
 *
 * - `ids`: the two, in the order given.
 * - `facts`: a line for each column, or for columns that tell one fact together. It has a `name`, both
 * `values` as they were written, an `agreement` and `bits`. Where a value is taken apart, as a full name is,
 * `parts` has a line for each part; the bits are then their sum, and the agreement is the farthest of theirs.
 * - `rival`: who else the two are most likely to be: "stranger", "relative" and so on.
 * - `prior`, `total`, and `moved` if the address counts as one move.
 * - `correction`, if people's answers add to the total or take from it.
 * - `probability`, and its `ground`: "weights", "same_if_equal" or "identical".
 * - `link`: "holds", "refused" or "none", with a `link_score` unless none.
 * - `decision`: "same" or "different", if that follows from the decisions.
 * - `same_cluster`. */
json_t *explanation_make(struct store *store, const struct state *state, const char *id_a, const char *id_b,
                         struct error *error);

/* For many explanations: it reads the model and the records once. */
struct explainer;

/* NULL after an error. The state's schema must outlive it. Open another when the model changes. */
struct explainer *explainer_open(struct store *store, const struct state *state, struct error *error);
void explainer_close(struct explainer *explainer);

/* Reads the pairs, the clusters and the decisions, and catches up with the records. Call it before the first
 * explanation, and after the state has changed. */
int explainer_refresh(struct explainer *explainer, struct store *store, const struct state *state,
                      struct error *error);

/* As explanation_make. It fails only for an unknown id. */
json_t *explainer_explain(struct explainer *explainer, const char *id_a, const char *id_b,
                          struct error *error);
