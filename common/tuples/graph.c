#include "common/tuples/graph.h"

void graph_free(struct graph *graph)
{
    array_free(&graph->edges);
    array_free(&graph->newest);
}

struct edge *graph_add(struct graph *graph, struct match match)
{
    while (graph->newest.count <= match.later)
        array_push(&graph->newest, 0);
    uint32_t *newest = graph->newest.items;
    array_push(&graph->edges, {match, {newest[match.earlier], newest[match.later]}});
    newest[match.earlier] = newest[match.later] = (uint32_t)graph->edges.count;
    return graph_edge_at(graph, newest[match.later]);
}

void graph_truncate(struct graph *graph, size_t count)
{
    while (graph->edges.count > count) {
        const struct edge *edge = &graph->edges.items[--graph->edges.count];
        graph->newest.items[edge->match.earlier] = edge->previous[0];
        graph->newest.items[edge->match.later] = edge->previous[1];
    }
}

void graph_sift(struct graph *graph, const bool *stays)
{
    size_t count = graph->edges.count;
    graph->edges.count = graph->newest.count = 0;
    for (size_t i = 0; i < count; i++)
        if (stays[i])
            graph_add(graph, graph->edges.items[i].match);
}

/* Walks both records' edges in step, so that it ends with the shorter list. */
struct edge *graph_find(const struct graph *graph, uint32_t a, uint32_t b)
{
    struct edge *of_a = graph_newest(graph, a), *of_b = graph_newest(graph, b);
    for (; of_a && of_b; of_a = graph_previous(graph, of_a, a), of_b = graph_previous(graph, of_b, b)) {
        if (edge_other(of_a, a) == b)
            return of_a;
        if (edge_other(of_b, b) == a)
            return of_b;
    }
    return NULL;
}
