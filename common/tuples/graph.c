#include "common/tuples/graph.h"

#include "common/containers/hash.h"

#define HUB_FROM 32 /* edges */

void graph_free(struct graph *graph)
{
    array_free(&graph->edges);
    array_free(&graph->newest);
    array_free(&graph->degrees);
    tag_table_free(&graph->between_hubs);
}

void graph_clear(struct graph *graph)
{
    graph->edges.count = graph->newest.count = graph->degrees.count = 0;
    tag_table_free(&graph->between_hubs);
}

static bool is_hub(const struct graph *graph, uint32_t record)
{
    return record < graph->degrees.count && graph->degrees.items[record] == HUB_FROM;
}

static uint64_t key_of(const struct edge *edge)
{
    return pair_key(edge->match.earlier, edge->match.later);
}

static uint32_t tag_of(uint64_t key)
{
    return (uint32_t)(mix_u64(key) >> 32);
}

/* The slot of the pair with this key, or the empty one where it belongs. */
static struct tag_slot *find_slot(const struct graph *graph, uint64_t key)
{
    const struct tag_table *table = &graph->between_hubs;
    uint32_t tag = tag_of(key);
    struct tag_slot *slot = tag_table_seek(table, tag_table_home(table, tag), tag);
    while (slot->value && key_of(graph_edge_at(graph, slot->value)) != key)
        slot = tag_table_seek(table, tag_table_after(table, slot), tag);
    return slot;
}

static void index_if_between_hubs(struct graph *graph, const struct edge *edge)
{
    if (!is_hub(graph, edge->match.earlier) || !is_hub(graph, edge->match.later))
        return;
    uint32_t place = (uint32_t)(edge - graph->edges.items) + 1;
    tag_table_reserve(&graph->between_hubs, 1);
    struct tag_slot *slot = find_slot(graph, key_of(edge));
    if (slot->value)
        slot->value = max_u32(slot->value, place);
    else
        tag_table_fill(&graph->between_hubs, slot, tag_of(key_of(edge)), place);
}

static void raise_degree(struct graph *graph, uint32_t record)
{
    if (is_hub(graph, record) || ++graph->degrees.items[record] < HUB_FROM)
        return;
    GRAPH_EACH(edge, graph, record)
    {
        index_if_between_hubs(graph, edge);
    }
}

struct edge *graph_add(struct graph *graph, struct match match)
{
    while (graph->newest.count <= match.later) {
        array_push(&graph->newest, 0);
        array_push(&graph->degrees, 0);
    }
    uint32_t *newest = graph->newest.items;
    array_push(&graph->edges, {match, {newest[match.earlier], newest[match.later]}});
    newest[match.earlier] = newest[match.later] = (uint32_t)graph->edges.count;
    struct edge *edge = &graph->edges.items[graph->edges.count - 1];
    index_if_between_hubs(graph, edge);
    raise_degree(graph, match.earlier);
    raise_degree(graph, match.later);
    return edge;
}

void graph_sift(struct graph *graph, const bool *stays)
{
    size_t count = graph->edges.count;
    graph_clear(graph);
    for (size_t i = 0; i < count; i++)
        if (stays[i])
            graph_add(graph, graph->edges.items[i].match);
}

struct edge *graph_find(const struct graph *graph, uint32_t a, uint32_t b)
{
    if (is_hub(graph, a) && is_hub(graph, b))
        return graph->between_hubs.count
                   ? graph_edge_at(graph, find_slot(graph, pair_key(min_u32(a, b), max_u32(a, b)))->value)
                   : NULL;
    uint32_t walked = is_hub(graph, a) ? b : a, other = a + b - walked;
    GRAPH_EACH(edge, graph, walked)
    {
        if (edge_other(edge, walked) == other)
            return edge;
    }
    return NULL;
}
