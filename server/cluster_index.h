/* The clusters at one moment, in the orders that the page shows them. It holds numbers only. */
#pragma once

#include "common/tuples/decision.h"
#include "server/record_search.h"

struct cluster_index_entry {
    uint32_t oldest, size;
    double weakest; /* the lowest score of a link that it needs, or INFINITY */
};

typedef ARRAY(struct cluster_index_entry) cluster_index_entries;

struct cluster_index {
    u32_array oldest;  /* by record, of its cluster */
    u32_array next;    /* by live record: the next younger of its cluster, or NO_RECORD */
    u32_array sizes;   /* at each cluster's oldest record */
    match_array links; /* between live records of one cluster */
    cluster_index_entries by_size, by_doubt; /* the clusters of two records or more */
    struct ledger decisions;
    u64_array stable_ids; /* by record, if the state has them */
    uint64_t last_id;     /* it knows of the stable ids up to this one */
};

/* `search` must have been swept. Free the cluster index even after a failure. */
int cluster_index_load(struct cluster_index *cluster_index, struct store *store, const struct state *state,
                       const struct record_search *search, struct error *error);
void cluster_index_free(struct cluster_index *cluster_index);

/* The id of a cluster, whose oldest record has the id `oldest_id`. */
json_t *cluster_index_id(const struct cluster_index *cluster_index, uint32_t oldest, const char *oldest_id);
/* The oldest record of the cluster that has the stable id, or NO_RECORD. */
uint32_t cluster_index_find(const struct cluster_index *cluster_index, uint64_t id);

/* Appends the links inside a cluster, weakest first. A pair that only a decision joins has the score 1. */
void cluster_index_links(const struct cluster_index *cluster_index, uint32_t oldest, match_array *links);
