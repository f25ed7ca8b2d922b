/* Judged pairs, each reachable from both of its records. Pairs stay in the order in which they were added,
 * which is that of the list in which they are stored. A zeroed graph is empty. */
#pragma once

#include "common/tuples/pair.h"

struct edge {
    struct match match;
    uint32_t previous[2]; /* the earlier and the later record's edge before this one, as in `newest` */
};

struct graph {
    ARRAY(struct edge) edges;
    u32_array newest; /* by record: its last edge's place plus one, or 0 */
};

void graph_free(struct graph *graph);
/* Pointers to other edges do not outlive this. */
struct edge *graph_add(struct graph *graph, struct match match);
/* Takes back all but the first `count` edges. */
void graph_truncate(struct graph *graph, size_t count);
/* Keeps the edges that are marked, in their order. */
void graph_sift(struct graph *graph, const bool *stays);
/* The newest edge between the two, or NULL. */
struct edge *graph_find(const struct graph *graph, uint32_t a, uint32_t b);

static inline struct edge *graph_edge_at(const struct graph *graph, uint32_t place)
{
    return place ? &graph->edges.items[place - 1] : NULL;
}

static inline struct edge *graph_newest(const struct graph *graph, uint32_t record)
{
    return record < graph->newest.count ? graph_edge_at(graph, graph->newest.items[record]) : NULL;
}

static inline struct edge *graph_previous(const struct graph *graph, const struct edge *edge, uint32_t record)
{
    return graph_edge_at(graph, edge->previous[edge->match.later == record]);
}

/* Walks a record's edges, newest first. */
#define GRAPH_EACH(edge, graph, record)                                                                      \
    for (struct edge * (edge) = graph_newest(graph, record); edge;                                           \
         (edge) = graph_previous(graph, edge, record))

static inline uint32_t edge_other(const struct edge *edge, uint32_t record)
{
    return edge->match.earlier + edge->match.later - record;
}
