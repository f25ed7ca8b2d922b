#include "common/base/random.h"
#include "common/tuples/graph.h"
#include "tests/support/test.h"

enum {
    RECORDS = 120,
    EDGES = 3000
};

/* Low numbers come more often, so that some records get hundreds of edges and others a few. */
static uint32_t draw_record(struct random *random)
{
    return random_below(random, 1 + random_below(random, RECORDS));
}

static void check_every_pair(const struct graph *graph)
{
    static const struct edge *newest[RECORDS][RECORDS];
    memset((void *)newest, 0, sizeof newest);
    for (size_t i = 0; i < graph->edges.count; i++) {
        const struct edge *edge = &graph->edges.items[i];
        newest[edge->match.earlier][edge->match.later] = newest[edge->match.later][edge->match.earlier] =
            edge;
    }
    for (uint32_t a = 0; a < RECORDS; a++)
        for (uint32_t b = 0; b < RECORDS; b++)
            if (graph_find(graph, a, b) != newest[a][b])
                ck_abort_msg("the wrong edge between %u and %u, among %zu", a, b, graph->edges.count);
}

TEST_EACH(the_newest_edge_of_a_pair_is_found_however_many_its_records_have, 4)
{
    struct random random = {(uint64_t)_i};
    struct graph graph = {0};
    while (graph.edges.count < EDGES) {
        uint32_t a = draw_record(&random), b = draw_record(&random);
        if (a != b)
            graph_add(&graph, (struct match){.earlier = min_u32(a, b), .later = max_u32(a, b)});
        if (graph.edges.count % 100 == 0)
            check_every_pair(&graph);
    }
    ck_assert_uint_gt(graph.between_hubs.count, 0);

    bool stays[EDGES];
    for (size_t i = 0; i < EDGES; i++)
        stays[i] = random_below(&random, 2);
    graph_sift(&graph, stays);
    check_every_pair(&graph);
    graph_free(&graph);
}
