/* The clusters that one cluster is related to, for its detail. */
#pragma once

#include "query/relations.h"
#include "server/call.h"
#include "server/cluster_index.h"

/* Those of all the clusters. It starts zeroed. */
struct cluster_relations {
    struct relation_finder *finder;
    uint64_t model_digest;
    relation_array all;
    bool is_current; /* clear it whenever the cluster index is loaded again */
};

void cluster_relations_free(struct cluster_relations *relations);

/* Adds `related` and `related_count` to the cluster's detail. `is_dead` is by record, as the cluster index
 * was loaded with it. */
int cluster_relations_describe(struct call *call, struct cluster_relations *relations,
                               const struct cluster_index *cluster_index, const bool *is_dead,
                               uint32_t oldest, json_t *detail);
