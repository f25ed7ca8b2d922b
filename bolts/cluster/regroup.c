#include "bolts/cluster/regroup.h"

#include "bolts/cluster/ambiguity.h"
#include "common/base/heartbeat.h"
#include "common/base/prefetch.h"

#define MOST_AROUND 256 /* records, after which regroup_list_around takes no further cluster */

typedef ARRAY(struct ranked_link) link_array;

/* Adds the record's cluster and marks its members, unless it is marked already. */
static void add_cluster(struct forest *forest, uint32_t record, u32_array *members)
{
    if (forest_flags(forest, record)->is_marked)
        return;
    FOREST_EACH(member, forest, record)
    {
        forest_flags(forest, member)->is_marked = true;
        array_push(members, member);
    }
}

static void set_marks(struct forest *forest, const u32_array *records, bool is_marked)
{
    for (size_t i = 0; i < records->count; i++)
        forest_flags(forest, records->items[i])->is_marked = is_marked;
}

static void clear_flags(struct forest *forest, const u32_array *records)
{
    for (size_t i = 0; i < records->count; i++)
        forest_flags(forest, records->items[i])->is_marked =
            forest_flags(forest, records->items[i])->is_sought = false;
}

u32_array regroup_list_clusters(struct grouping *grouping, const u32_array *records)
{
    u32_array members = {0};
    for (size_t i = 0; i < records->count; i++)
        add_cluster(&grouping->forest, records->items[i], &members);
    set_marks(&grouping->forest, &members, false);
    sort_u32(members.items, members.count);
    return members;
}

u32_array regroup_list_around(struct grouping *grouping, uint32_t record)
{
    struct forest *forest = &grouping->forest;
    u32_array members = {0};
    add_cluster(forest, record, &members);
    for (size_t i = 0; i < members.count; i++) {
        uint32_t member = members.items[i];
        GRAPH_EACH(edge, &grouping->graph, member)
        {
            if (members.count < MOST_AROUND && !forest_flags(forest, edge_other(edge, member))->is_deleted)
                add_cluster(forest, edge_other(edge, member), &members);
        }
    }
    set_marks(forest, &members, false);
    sort_u32(members.items, members.count);
    return members;
}

u32_array regroup_list_all(struct grouping *grouping)
{
    const struct forest *forest = &grouping->forest;
    u32_array members = {0};
    for (uint32_t record = 0; record < forest_count(forest); record++)
        if (!forest_flags(forest, record)->is_deleted &&
            (forest->nodes.items[record].next_member != record || graph_newest(&grouping->graph, record)))
            array_push(&members, record);
    return members;
}

static void reach(struct forest *forest, uint32_t record, u32_array *reached)
{
    if (forest_flags(forest, record)->is_sought)
        return;
    forest_flags(forest, record)->is_sought = true;
    prefetch(&forest->nodes.items[record]);
    array_push(reached, record);
}

/* The next marked member of the record's cluster, which may be the record itself. */
static uint32_t next_marked_member(const struct forest *forest, uint32_t record)
{
    do
        record = forest->nodes.items[record].next_member;
    while (!forest_flags(forest, record)->is_marked);
    return record;
}

/* Lists in `reached` the marked records that links and shared clusters lead to from `start`, and unmarks
 * them. `links` gets the links among them. */
static void follow_links(struct grouping *grouping, uint32_t start, u32_array *reached, link_array *links)
{
    struct forest *forest = &grouping->forest;
    reached->count = links->count = 0;
    reach(forest, start, reached);
    for (size_t i = 0; i < reached->count; i++) {
        uint32_t record = reached->items[i];
        GRAPH_EACH(edge, &grouping->graph, record)
        {
            uint32_t other = edge_other(edge, record);
            if (!match_is_link(&edge->match) || !forest_flags(forest, other)->is_marked)
                continue;
            if (other < record)
                array_push(links, grouping_rank_link(&edge->match));
            reach(forest, other, reached);
        }
        reach(forest, next_marked_member(forest, record), reached);
    }
    clear_flags(forest, reached);
}

static int best_first(const void *a, const void *b)
{
    return ranked_link_precedes(*(const struct ranked_link *)a, *(const struct ranked_link *)b) ? -1 : 1;
}

/* Leaves in `links` those that were refused. */
static void try_once(struct grouping *grouping, link_array *links)
{
    struct forest *forest = &grouping->forest;
    size_t refused = 0;
    for (size_t i = 0; i < links->count; i++) {
        struct ranked_link link = links->items[i];
        uint32_t a = forest_root(forest, link.earlier), b = forest_root(forest, link.later);
        if (a != b && grouping_may_merge(grouping, a, b, link))
            grouping_join(grouping, a, b);
        else if (a != b)
            links->items[refused++] = link;
    }
    links->count = refused;
}

static void try_links(struct grouping *grouping, link_array *links)
{
    array_sort(links, best_first);
    try_once(grouping, links);
    /* The clusters at the ends of a refused link have their other members now, and so may have the support.
     */
    try_once(grouping, links);
}

static void take_apart(struct grouping *grouping, const u32_array *members)
{
    for (size_t i = 0; i < members->count; i++)
        grouping_isolate(grouping, members->items[i]);
}

/* If any record at the end of a refused link is ambiguous, groups the set again without it and its copies.
 * The ambiguous records are flagged `is_sought` meanwhile. */
static void leave_out_ambiguous(struct grouping *grouping, const u32_array *connected, link_array *links)
{
    struct forest *forest = &grouping->forest;
    bool has_any = false;
    for (size_t i = 0; i < 2 * links->count; i++) {
        uint32_t record = i % 2 ? links->items[i / 2].later : links->items[i / 2].earlier;
        if (ambiguity_holds(grouping, record))
            has_any = forest_flags(forest, record)->is_sought = true;
    }
    if (!has_any)
        return;
    set_marks(forest, connected, true);
    links->count = 0;
    for (const uint32_t *record = connected->items; record < connected->items + connected->count; record++) {
        GRAPH_EACH(edge, &grouping->graph, *record)
        {
            uint32_t other = edge_other(edge, *record);
            if (other < *record && match_is_link(&edge->match) && forest_flags(forest, other)->is_marked &&
                (edge->match.basis == BASIS_COPIES ||
                 (!forest_flags(forest, *record)->is_sought && !forest_flags(forest, other)->is_sought)))
                array_push(links, grouping_rank_link(&edge->match));
        }
    }
    clear_flags(forest, connected);
    take_apart(grouping, connected);
    try_links(grouping, links);
}

/* Records that nothing connects cannot affect each other's clusters. So each connected set is sorted and
 * tried by itself, while it is in the processor's cache. `are_apart` says that no decision has joined any
 * yet. */
static void join_by_links(struct grouping *grouping, const u32_array *members, bool are_apart)
{
    u32_array connected = {0};
    link_array links = {0};
    set_marks(&grouping->forest, members, true);
    for (size_t i = 0; i < members->count; i++) {
        if (!forest_flags(&grouping->forest, members->items[i])->is_marked)
            continue;
        follow_links(grouping, members->items[i], &connected, &links);
        try_links(grouping, &links);
        if (are_apart)
            leave_out_ambiguous(grouping, &connected, &links);
    }
    array_free(&connected);
    array_free(&links);
}

/* Joins the members that are decided to be the same. With `blocked`, it obeys the rules, and adds there the
 * records whose clusters they keep apart. */
static void join_by_decisions(struct grouping *grouping, const u32_array *members, u32_array *blocked)
{
    for (size_t i = 0; i < members->count && grouping->decisions.decisions.count; i++) {
        LEDGER_EACH(decision, &grouping->decisions, members->items[i])
        {
            if (decision->later != members->items[i] || !grouping_is_tied_by(grouping, decision))
                continue;
            uint32_t a = forest_root(&grouping->forest, decision->earlier),
                     b = forest_root(&grouping->forest, decision->later);
            if (a != b && blocked && grouping_forbids(grouping, a, b)) {
                array_push(blocked, a);
                array_push(blocked, b);
            } else if (a != b) {
                grouping_join(grouping, a, b);
            }
        }
    }
}

void regroup(struct grouping *grouping, const u32_array *members)
{
    heartbeat();
    former_member_array former = {0};
    for (size_t i = 0; i < members->count; i++)
        array_push(&former, {members->items[i], forest_oldest(&grouping->forest, members->items[i])});
    u32_array blocked = {0};
    take_apart(grouping, members);
    join_by_links(grouping, members, true);
    join_by_decisions(grouping, members, &blocked);
    if (blocked.count) {
        u32_array again = regroup_list_clusters(grouping, &blocked);
        take_apart(grouping, &again);
        join_by_decisions(grouping, &again, NULL);
        join_by_links(grouping, &again, false);
        array_free(&again);
    }
    changes_describe(&grouping->changes, &grouping->forest, &former, false);
    array_free(&former);
    array_free(&blocked);
}
