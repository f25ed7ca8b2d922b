#include "bolts/cluster/restore.h"

#include "redis/ages.h"
#include "redis/decisions.h"
#include "redis/rows.h"

/* A link that was rejected at first and has come to hold is in both stored lists, and must get only one edge.
 */
struct restoring {
    struct support *support;
    struct dictionary rejected; /* the pair_key of each rejected link */
    u32_array places;           /* of their edges */
};

static int restore_rejected(void *context, const struct match *pair, struct error *error)
{
    (void)error;
    struct restoring *restoring = context;
    uint64_t key = pair_key(pair->earlier, pair->later);
    if (match_is_link(pair) &&
        dictionary_add(&restoring->rejected, (const char *)&key, sizeof key) == restoring->places.count)
        array_push(&restoring->places, (uint32_t)restoring->support->graph->edges.count);
    support_add_edge(restoring->support, *pair);
    return 0;
}

static int restore_link(void *context, const struct match *link, struct error *error)
{
    (void)error;
    struct restoring *restoring = context;
    uint64_t key = pair_key(link->earlier, link->later);
    uint32_t known = dictionary_find(&restoring->rejected, (const char *)&key, sizeof key);
    struct edge *edge = known == DICTIONARY_ABSENT
                            ? support_add_edge(restoring->support, *link)
                            : &restoring->support->graph->edges.items[restoring->places.items[known]];
    edge->match.kind = MATCH_RESTATED;
    return 0;
}

static int restore_edges(struct support *support, struct store *store, struct error *error)
{
    struct restoring restoring = {.support = support};
    uint32_t records = forest_count(support->forest);
    bool failed = rows_each_match(store, KEY_REJECTED_LINKS, records, restore_rejected, &restoring, error) ||
                  rows_each_match(store, KEY_PAIRS, records, restore_link, &restoring, error);
    dictionary_free(&restoring.rejected);
    array_free(&restoring.places);
    return failed ? -1 : 0;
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
    if (restore_edges(&grouping->support, store, error) ||
        decisions_load(store, UINT32_MAX, &grouping->decisions, error) ||
        ages_load(store, &grouping->forest.ages, error) || restore_clusters(&grouping->forest, store, error))
        return -1;
    state->published = grouping->arrived = records;
    state->first_new_edge = grouping->graph.edges.count;
    if (state->stable_ids)
        return stable_ids_restore(state->stable_ids, store, records, error);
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
