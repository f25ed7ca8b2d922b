/* What differs between two sets of clusters, from files or from states. Clusters are compared by their
 * members, so the two may name them differently. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "redis/state.h"
#include "report/evaluate/verdicts.h"

/* Each id's cluster. Zeroed, it is empty. */
struct clustering {
    struct dictionary ids;
    u32_array clusters; /* for each id, the number of the id that names its cluster */
};

/* Replaces it with the live records of a state. Free it even after a failure. */
int clustering_load(struct clustering *clustering, struct store *store, const struct state *state,
                    struct error *error);
void clustering_free(struct clustering *clustering);

struct differences {
    json_t *records; /* how many each kind of change has */
    /* Of the old clusters: how many there are, how many have been joined with records of another, and how
     * many have come apart. One may have done both. */
    size_t clusters, merged, split;
};

/* Writes a CSV row to `out`, unless it is NULL, for each record that only one side has or whose cluster has
 * merged or split. The caller frees `records`. */
struct differences differences_find(const struct clustering *old, const struct clustering *new, FILE *out);

/* The same for two files. Returns `records`, or NULL after an error. */
json_t *differences_list(const char *old_path, const char *new_path, const struct verdict_form *form,
                         FILE *out, struct error *error);
