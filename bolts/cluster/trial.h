/* Tries decisions on a state's clusters, and stores nothing. It opens a cluster bolt of its own, restores it
 * as a restart would, and gives it the decisions. */
#pragma once

#include <jansson.h>

#include "common/bolt.h"
#include "common/containers/dictionary.h"
#include "redis/state.h"

struct cluster_trial {
    struct dictionary ids;   /* of the live records */
    u32_array before, after; /* for each id, the number of its cluster's oldest id */
};

/* `settings` are the cluster bolt's. `decisions` is a list of {"id_a","id_b","decision"} that contradict
 * neither each other nor those that stay. Free the trial even after a failure. */
int cluster_trial_run(struct cluster_trial *trial, const void *settings, struct store *store,
                      const struct state *state, const json_t *decisions, struct error *error);
void cluster_trial_free(struct cluster_trial *trial);
