#include "bolts/cluster/restore.h"

#include "redis/ages.h"
#include "redis/decisions.h"
#include "redis/rows.h"

static int restore_rejected_link(void *support, const struct match *link, struct error *error)
{
    (void)error;
    support_add_edge(support, *link);
    return 0;
}

/* A link that was rejected at first and has come to hold is in both lists. */
static int restore_link(void *context, const struct match *link, struct error *error)
{
    (void)error;
    struct support *support = context;
    struct edge *edge = graph_find(support->graph, link->earlier, link->later);
    if (!edge || !match_is_link(&edge->match))
        edge = support_add_edge(support, *link);
    edge->match.kind = MATCH_RESTATED;
    return 0;
}

static int restore_clusters(struct forest *forest, struct store *store, struct error *error)
{
    u32_array oldest = {0};
    int result = clusters_load(store, forest_count(forest), &oldest, error);
    for (uint32_t record = 0; !result && record < oldest.count; record++) {
        /* It is not known through which records the stored pointers lead. */
        forest_flags(forest, record)->is_pointed_at = true;
        if (oldest.items[record] != record)
            forest_join(forest, forest_root(forest, oldest.items[record]), forest_root(forest, record));
    }
    array_free(&oldest);
    return result;
}

int cluster_restore(struct bolt *bolt, struct error *error)
{
    struct cluster_state *state = bolt->state;
    struct grouping *grouping = &state->grouping;
    struct store *store = bolt->context->store;
    uint32_t records = bolt->context->stored_records;
    forest_grow(&grouping->forest, records);
    if (rows_each_match(store, KEY_REJECTED_LINKS, records, restore_rejected_link, &grouping->support,
                        error) ||
        rows_each_match(store, KEY_PAIRS, records, restore_link, &grouping->support, error) ||
        decisions_load(store, UINT32_MAX, &grouping->decisions, error) ||
        ages_load(store, &grouping->forest.ages, error) || restore_clusters(&grouping->forest, store, error))
        return -1;
    grouping->arrived = records;
    state->first_new_edge = grouping->graph.edges.count;
    if (bolt->context->moves)
        moves_admit(&state->moves, &grouping->forest, records);
    return 0;
}

void cluster_snapshot(struct bolt *bolt, struct snapshot *snapshot)
{
    struct cluster_state *state = bolt->state;
    struct grouping *grouping = &state->grouping;
    struct forest *forest = &grouping->forest;
    ARRAY(bool) are_deleted = {0};
    for (uint32_t record = 0; !snapshot->is_loading && record < forest_count(forest); record++)
        array_push(&are_deleted, forest_flags(forest, record)->is_deleted);
    snapshot_array(snapshot, &are_deleted);
    snapshot_array(snapshot, &grouping->inputs);
    cannot_link_snapshot(&grouping->rules, forest, snapshot);
    state->covered = snapshot_end(snapshot) && snapshot->is_loading ? (uint32_t)are_deleted.count : 0;
    for (uint32_t record = 0; record < state->covered; record++)
        forest_flags(forest, record)->is_deleted = are_deleted.items[record];
    array_free(&are_deleted);
}

static int keep_id(void *ids, const struct record *record, struct error *error)
{
    (void)error;
    text_pool_add(ids, record->id, strlen(record->id));
    return 0;
}

int cluster_fetch_ids(struct cluster_state *state, struct error *error)
{
    const struct bolt_context *context = state->context;
    if (!context->events || text_pool_count(&state->ids) >= state->covered)
        return 0;
    return rows_each_record(context->store, context->schema, 0, state->covered, keep_id, &state->ids, error);
}
