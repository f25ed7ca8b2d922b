#include "bolts/cluster/memory.h"

#include "redis/ages.h"
#include "redis/clusters.h"
#include "redis/decisions.h"
#include "redis/rows.h"

#define DELETED UINT32_MAX /* in place of a record's input */

static int restore_rejected_link(void *graph, const struct match *link, struct error *error)
{
    (void)error;
    graph_add(graph, *link);
    return 0;
}

/* A doubt that has come to hold is in both lists. */
static int restore_link(void *graph, const struct match *link, struct error *error)
{
    (void)error;
    struct edge *edge = graph_find(graph, link->earlier, link->later);
    (edge && match_is_link(&edge->match) ? edge : graph_add(graph, *link))->match.kind = MATCH_RESTATED;
    return 0;
}

int cluster_restore(struct grouping *grouping, const struct bolt_context *context, struct error *error)
{
    struct store *store = context->store;
    uint32_t records = context->stored_records;
    forest_grow(&grouping->forest, records);
    if (rows_each_match(store, KEY_REJECTED_LINKS, records, restore_rejected_link, &grouping->graph, error) ||
        rows_each_match(store, KEY_PAIRS, records, restore_link, &grouping->graph, error) ||
        decisions_load(store, UINT32_MAX, &grouping->decisions, error) ||
        ages_load(store, &grouping->forest.ages, error) ||
        clusters_load(store, records, &grouping->members, error))
        return -1;
    for (uint32_t record = 0; record < records; record++)
        if (grouping->members.items[record] != record)
            forest_join(&grouping->forest, forest_root(&grouping->forest, grouping->members.items[record]),
                        forest_root(&grouping->forest, record));
    grouping->arrived = records;
    return 0;
}

static int keep_id(void *ids, const struct record *record, struct error *error)
{
    (void)error;
    text_pool_add(ids, record->id, strlen(record->id));
    return 0;
}

int cluster_fetch_ids(struct text_pool *ids, uint32_t records, const struct bolt_context *context,
                      struct error *error)
{
    return rows_each_record(context->store, context->schema, 0, records, keep_id, ids, error);
}

uint32_t cluster_snapshot(struct grouping *grouping, struct snapshot *snapshot)
{
    struct node *nodes = grouping->forest.nodes.items;
    u32_array inputs = {0};
    for (size_t record = 0; !snapshot->is_loading && record < grouping->forest.nodes.count; record++)
        array_push(&inputs, nodes[record].deleted ? DELETED : nodes[record].input);
    snapshot_array(snapshot, &inputs);
    cannot_link_snapshot(&grouping->rules, &grouping->forest, snapshot);
    uint32_t loaded = snapshot_end(snapshot) && snapshot->is_loading ? (uint32_t)inputs.count : 0;
    for (uint32_t record = 0; record < loaded; record++) {
        nodes[record].deleted = inputs.items[record] == DELETED;
        nodes[record].input = inputs.items[record];
    }
    array_free(&inputs);
    return loaded;
}
