#include "bolts/cluster/links.h"

#include "bolts/cluster/ambiguity.h"
#include "bolts/cluster/announce.h"
#include "bolts/cluster/regroup.h"
#include "bolts/cluster/sweep.h"
#include "common/base/prefetch.h"
#include "redis/writes.h"

#define PREFETCH_LEAD 16 /* edges */

static void emit(struct batch *output, struct match match, enum match_kind kind)
{
    match.kind = kind;
    buffer_append(&output->parts[PART_MATCHES], &match, sizeof match);
}

static bool holds(struct grouping *grouping, const struct edge *edge)
{
    return match_is_link(&edge->match) && grouping_unites(grouping, &edge->match);
}

static bool is_announced(struct grouping *grouping, const struct edge *edge)
{
    return edge->match.kind == MATCH_RESTATED && holds(grouping, edge);
}

/* For a walk over all the edges, whose earlier records lie anywhere in memory. */
static struct edge *edge_in_turn(struct grouping *grouping, size_t place)
{
    struct edge *edges = grouping->graph.edges.items;
    if (place + PREFETCH_LEAD < grouping->graph.edges.count)
        prefetch(&grouping->forest.nodes.items[edges[place + PREFETCH_LEAD].match.earlier]);
    return &edges[place];
}

static void reject(struct cluster_state *state, const struct edge *edge)
{
    array_push(&state->rejected, edge->match);
    state->counters[CLUSTER_REJECTED_LINKS] += edge->match.kind == MATCH_LINK;
}

void links_add(struct cluster_state *state, const struct match *pair)
{
    const struct forest *forest = &state->grouping.forest;
    if (!forest_flags(forest, pair->earlier)->is_deleted && !forest_flags(forest, pair->later)->is_deleted)
        support_add_edge(&state->grouping.support,
                         (struct match){pair->earlier, pair->later, pair->score,
                                        match_is_link(pair) ? MATCH_LINK : pair->kind, .basis = pair->basis});
}

void links_pass_on(struct cluster_state *state, struct batch *output)
{
    struct grouping *grouping = &state->grouping;
    for (; state->first_new_edge < grouping->graph.edges.count; state->first_new_edge++) {
        struct edge *edge = &grouping->graph.edges.items[state->first_new_edge];
        if (holds(grouping, edge)) {
            emit(output, edge->match, MATCH_LINK);
            edge->match.kind = MATCH_RESTATED;
        } else {
            reject(state, edge);
        }
    }
}

/* Also frees the members. */
static void regroup_members(struct cluster_state *state, u32_array members, struct batch *output)
{
    struct grouping *grouping = &state->grouping;
    ARRAY(struct older_edge {
        struct edge *edge;
        bool held;
    }) older = {0};
    for (size_t i = 0; i < members.count; i++) {
        GRAPH_EACH(edge, &grouping->graph, members.items[i])
        {
            if (edge->match.later == members.items[i] &&
                edge < grouping->graph.edges.items + state->first_new_edge)
                array_push(&older, {edge, is_announced(grouping, edge)});
        }
    }
    regroup(grouping, &members);
    for (size_t i = 0; i < older.count; i++) {
        struct edge *edge = older.items[i].edge;
        if (older.items[i].held == holds(grouping, edge))
            continue;
        emit(output, edge->match,
             older.items[i].held              ? MATCH_WITHDRAWN
             : edge->match.kind == MATCH_LINK ? MATCH_LINK
                                              : MATCH_REINSTATED);
        edge->match.kind = MATCH_RESTATED;
    }
    array_free(&older);
    array_free(&members);
}

void links_try(struct cluster_state *state, struct batch *output)
{
    /* With one to one, a better link takes the place of one that holds, whose record may then find another.
     */
    if (!grouping_extend(&state->grouping, state->first_new_edge) ||
        ambiguity_arises(&state->grouping, state->first_new_edge))
        regroup_members(state, regroup_list_around(&state->grouping, state->in_hand), output);
    announce_changes(state, output);
    links_pass_on(state, output);
}

void links_regroup(struct cluster_state *state, const u32_array *records, struct batch *output)
{
    struct grouping *grouping = &state->grouping;
    if (!records->count)
        return;
    /* With one to one, a record that loses its partner may find another nearby. */
    u32_array nearby = {0};
    for (size_t i = 0; i < records->count && grouping->one_to_one; i++) {
        u32_array around = regroup_list_around(grouping, records->items[i]);
        for (size_t j = 0; j < around.count; j++)
            array_push(&nearby, around.items[j]);
        array_free(&around);
    }
    regroup_members(state, regroup_list_clusters(grouping, grouping->one_to_one ? &nearby : records), output);
    array_free(&nearby);
    announce_changes(state, output);
}

void links_begin_revision(struct cluster_state *state, bool only_amends)
{
    struct grouping *grouping = &state->grouping;
    state->is_revising = true;
    if ((state->only_amends = only_amends))
        return;
    for (size_t i = 0; i < grouping->graph.edges.count; i++) {
        const struct edge *edge = edge_in_turn(grouping, i);
        if (is_announced(grouping, edge))
            array_push(&state->revision.before, pair_key(edge->match.earlier, edge->match.later));
    }
    support_remove_all_edges(&grouping->support);
}

static void end_amendment(struct cluster_state *state, struct batch *output)
{
    const struct graph *graph = &state->grouping.graph;
    u32_array records = {0};
    for (size_t i = state->first_new_edge; i < graph->edges.count; i++) {
        array_push(&records, graph->edges.items[i].match.earlier);
        array_push(&records, graph->edges.items[i].match.later);
    }
    links_regroup(state, &records, output);
    array_free(&records);
    announce_ids(state, output);
    links_pass_on(state, output);
}

int links_end_revision(struct cluster_state *state, struct batch *output, struct error *error)
{
    struct grouping *grouping = &state->grouping;
    if (state->only_amends) {
        state->is_revising = state->only_amends = false;
        end_amendment(state, output);
        return 0;
    }
    u32_array members = regroup_list_all(grouping);
    regroup(grouping, &members);
    array_free(&members);
    sweep_check(state);
    announce_changes(state, output);
    announce_ids(state, output);
    write_begin(&output->parts[PART_WRITES], WRITE_DEL, KEY_REJECTED_LINKS);
    write_begin(&output->parts[PART_WRITES], WRITE_DEL, KEY_AUDIT); /* it was drawn from other clusters */
    state->counters[CLUSTER_REJECTED_LINKS] = state->rejected.count = 0;
    revision_begin(&state->revision, &output->parts[PART_MATCHES]);
    int result = 0;
    for (size_t i = 0; i < grouping->graph.edges.count && !result; i++) {
        struct edge *edge = edge_in_turn(grouping, i);
        if (holds(grouping, edge)) {
            edge->match.kind = MATCH_RESTATED;
            revision_add(&state->revision, edge->match);
        } else {
            reject(state, edge);
        }
        result = batch_ship_if_full(output, error);
    }
    revision_end(&state->revision);
    state->first_new_edge = grouping->graph.edges.count;
    state->is_revising = false;
    return result;
}
