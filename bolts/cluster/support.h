/* Whether the links between two clusters are enough to merge them.
 *
 * Plain connected components would let one wrong link join two large entities. So two clusters merge only if
 * a fair share of the pairs between them are links, and the links outnumber the conflicts.
 *
 * The pairs are counted by walking the edges of the smaller cluster. If the clusters then merge, that is
 * cheap on the whole: a record is in the smaller one only log2(n) times. But two large clusters that stay
 * apart would be walked again for every new link between them. So their count is kept, as a tally, and
 * brought up to date as edges and records come. */
#pragma once

#include "bolts/cluster/forest.h"
#include "common/containers/dictionary.h"
#include "common/tuples/graph.h"

/* The edges between two clusters, by kind. */
struct edge_tally {
    int64_t links, conflicts, cannot_links;
};

struct support {
    double share; /* of the pairs, that must be links */
    struct forest *forest;
    struct graph *graph;
    struct dictionary tallied; /* the pair_key of two roots, for each of the tallies */
    ARRAY(struct edge_tally) tallies;
};

void support_free(struct support *support);

/* Both take roots. */
bool support_suffices(struct support *support, uint32_t a, uint32_t b);
struct edge_tally support_count(struct support *support, uint32_t a, uint32_t b);

/* The tallies stay right only if all changes to the graph and the forest go through these. */
struct edge *support_add_edge(struct support *support, struct match match);
void support_remove_all_edges(struct support *support);
void support_join(struct support *support, uint32_t a, uint32_t b);
void support_isolate(struct support *support, uint32_t record);
