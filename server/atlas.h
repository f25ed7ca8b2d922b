/* The clusters at one moment, in the orders that the page shows them. It holds numbers only. */
#pragma once

#include "common/tuples/decision.h"
#include "server/directory.h"

struct atlas_entry {
    uint32_t oldest, size;
    double weakest; /* the lowest score of a link that it needs, or INFINITY */
};

typedef ARRAY(struct atlas_entry) atlas_entries;

struct atlas {
    u32_array oldest;                /* by record, of its cluster */
    u32_array next;                  /* by live record: the next younger of its cluster, or NO_RECORD */
    u32_array sizes;                 /* at each cluster's oldest record */
    match_array links;               /* between live records of one cluster */
    atlas_entries by_size, by_doubt; /* the clusters of two records or more */
    struct ledger decisions;
};

/* `directory` must have been swept. Free the atlas even after a failure. */
int atlas_load(struct atlas *atlas, struct store *store, const struct state *state,
               const struct directory *directory, struct error *error);
void atlas_free(struct atlas *atlas);

/* Appends the links inside a cluster, weakest first. A pair that only a decision joins has the score 1. */
void atlas_links(const struct atlas *atlas, uint32_t oldest, match_array *links);
