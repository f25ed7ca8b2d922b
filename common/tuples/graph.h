/* A graph whose nodes are records and whose edges are judged pairs. Each record has a linked list of its
 * edges. The edges stay in the order in which they were added, which is also their order in Redis. A zeroed
 * graph is empty.
 *
 * An edge is found by walking the list of one of its records. In a large cluster both lists may be long, so
 * the edges between two hubs, which are records with many edges, are in a hash table too. */
#pragma once

#include "common/containers/tag_table.h"
#include "common/tuples/pair.h"

struct edge {
    struct match match;
    /* The next edge in the list of the earlier record, and in that of the later. Each is an index plus one,
     * or 0 at the end of the list. */
    uint32_t previous[2];
};

struct graph {
    ARRAY(struct edge) edges;
    u32_array newest;              /* by record: its last edge's place plus one, or 0 */
    ARRAY(uint8_t) degrees;        /* by record: how many edges it has, counted until it is a hub */
    struct tag_table between_hubs; /* a hash of two hubs, to their newest edge's place plus one */
};

void graph_free(struct graph *graph);
/* Removes every edge, and keeps the arrays' memory. */
void graph_clear(struct graph *graph);
/* It may move the other edges, so pointers to them become invalid. */
struct edge *graph_add(struct graph *graph, struct match match);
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
