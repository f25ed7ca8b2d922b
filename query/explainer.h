/* Explains pairs of a stored state's records, by their ids. */
#pragma once

#include <jansson.h>

#include "query/loader.h"

/* What it knows of the state, beside the matcher. Zeroed, it knows nothing. */
struct explainer {
    struct store *store;
    const struct state *state;
    struct text_pool ids; /* by record */
    match_array pairs, rejected_links;
    u32_array oldest;
};

void explainer_free(struct explainer *explainer);

/* Reads the new ids, the links and the clusters. Call it whenever the matcher has been refreshed. It
 * keeps the store and the state, for explainer_explain. */
int explainer_refresh(struct explainer *explainer, struct store *store, const struct state *state,
                      struct error *error);

/* NULL after an error, such as an unknown id. The object has the members of explanation_make, and:
 *
 * - `ids`: the two, in the order given.
 * - `link`: "holds", "refused" or "none", with a `link_score` unless none.
 * - `decision`: "same" or "different", if that follows from the decisions.
 * - `apart_by`: a rule of apart_if_different in which the two differ, if there is one.
 * - `same_cluster`. */
json_t *explainer_explain(const struct explainer *explainer, struct stored_matcher *stored, const char *id_a,
                          const char *id_b, struct error *error);
