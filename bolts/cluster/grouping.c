#include "bolts/cluster/grouping.h"

#include "common/base/heartbeat.h"
#include "common/base/numbers.h"

/* The candidate search is bounded, so a record links to only about this many of a large cluster, and only
 * about so many of a large cluster's records meet those of another. */
#define REACH 16
#define MEETING 8
/* One stray record costs less than a wrong merger of two groups, so it needs only this much of the support.
 */
#define LENIENCE 0.6
#define MOST_AROUND 256 /* records that are regrouped for one new link */

void grouping_free(struct grouping *grouping)
{
    array_free(&grouping->forest.nodes);
    ages_free(&grouping->forest.ages);
    cannot_link_close(&grouping->rules);
    graph_free(&grouping->graph);
    ledger_free(&grouping->decisions);
    array_free(&grouping->changes);
    array_free(&grouping->members);
}

static bool share_an_input(const struct node *nodes, uint32_t a, uint32_t b)
{
    uint32_t x = a, y = b;
    do
        do
            if (nodes[x].input == nodes[y].input)
                return true;
        while ((y = nodes[y].next_member) != b);
    while ((x = nodes[x].next_member) != a);
    return false;
}

static bool are_decided_apart(struct grouping *grouping, uint32_t a, uint32_t b)
{
    const struct node *nodes = grouping->forest.nodes.items;
    uint32_t smaller = nodes[a].size <= nodes[b].size ? a : b, member = smaller;
    do
        LEDGER_EACH(decision, &grouping->decisions, member)
        {
            if (decision->answer == ANSWER_DIFFERENT && decision->later < grouping->forest.nodes.count &&
                forest_root(&grouping->forest, decision_other(decision, member)) == a + b - smaller)
                return true;
        }
    while ((member = nodes[member].next_member) != smaller);
    return false;
}

/* Takes roots. */
static bool is_forbidden(struct grouping *grouping, uint32_t a, uint32_t b)
{
    return cannot_link_forbids(&grouping->rules, a, b) ||
           (grouping->one_to_one && share_an_input(grouping->forest.nodes.items, a, b)) ||
           (grouping->decisions.decisions.count && are_decided_apart(grouping, a, b));
}

/* A rule may have put the record among others whom it contradicts, so its conflicts do not speak for them. */
static bool is_forced(const struct grouping *grouping, uint32_t record)
{
    GRAPH_EACH(edge, &grouping->graph, record)
    if (edge->match.basis == BASIS_FORCED)
        return true;
    return false;
}

/* `a` and `b` are roots, and `basis` is that of a link between them. */
static bool may_merge(struct grouping *grouping, uint32_t a, uint32_t b, enum match_basis basis)
{
    heartbeat();
    const struct node *nodes = grouping->forest.nodes.items;
    if (is_forbidden(grouping, a, b))
        return false;
    if (basis != BASIS_WEIGHED)
        return true;
    uint32_t smaller = nodes[a].size <= nodes[b].size ? a : b, larger = a + b - smaller, member = smaller;
    uint32_t links = 0, conflicts = 0,
             distinct = 0; /* copies count once among the smaller cluster's records */
    do {
        bool is_copy = false;
        GRAPH_EACH(edge, &grouping->graph, member)
        {
            uint32_t root = forest_root(&grouping->forest, edge_other(edge, member));
            is_copy |= root == smaller && edge->match.later == member && edge->match.basis == BASIS_COPIES;
            if (root != larger)
                continue;
            if (match_is_link(&edge->match))
                links++;
            else if (is_forced(grouping, edge->match.earlier) || is_forced(grouping, edge->match.later))
                continue;
            else if (edge->match.kind == MATCH_CANNOT_LINK)
                return false;
            else
                conflicts++;
        }
        distinct += !is_copy;
    } while ((member = nodes[member].next_member) != smaller);

    double pairs = min_u32(distinct, MEETING) * (double)min_u32(nodes[larger].size, REACH);
    return links > conflicts && (double)links >= pairs * grouping->support * (distinct == 1 ? LENIENCE : 1);
}

static void join(struct grouping *grouping, uint32_t a, uint32_t b)
{
    cannot_link_join(&grouping->rules, a, b);
    forest_join(&grouping->forest, a, b);
}

static int best_first(const void *a, const void *b)
{
    static const int precedence[] = {[BASIS_FORCED] = 0, [BASIS_COPIES] = 1, [BASIS_WEIGHED] = 2};
    const struct match *x = a, *y = b;
    if (x->basis != y->basis)
        return precedence[x->basis] - precedence[y->basis];
    if (x->score != y->score)
        return x->score < y->score ? 1 : -1;
    return pair_key(x->earlier, x->later) < pair_key(y->earlier, y->later) ? -1 : 1;
}

/* The new links between two clusters, which go by their oldest records. */
struct offer {
    struct match best;
    double sum; /* of the scores */
};

static int by_ends(const void *a, const void *b)
{
    const struct match *x = &((const struct offer *)a)->best, *y = &((const struct offer *)b)->best;
    uint64_t one = pair_key(x->earlier, x->later), other = pair_key(y->earlier, y->later);
    return one == other ? best_first(x, y) : one < other ? -1 : 1;
}

static int strongest_first(const void *a, const void *b)
{
    const struct offer *x = a, *y = b;
    if (x->sum == y->sum || x->best.basis != BASIS_WEIGHED || y->best.basis != BASIS_WEIGHED)
        return best_first(&x->best, &y->best);
    return x->sum < y->sum ? 1 : -1;
}

bool grouping_extend(struct grouping *grouping, size_t first)
{
    struct forest *forest = &grouping->forest;
    ARRAY(struct offer) offers = {0};
    for (size_t i = first; i < grouping->graph.edges.count; i++) {
        struct match link = grouping->graph.edges.items[i].match;
        link.earlier = forest_oldest(forest, link.earlier);
        link.later = forest_oldest(forest, link.later);
        if (match_is_link(&link))
            array_push(&offers, {link, link.score});
    }
    array_sort(&offers, by_ends);
    size_t count = 0;
    for (const struct offer *offer = offers.items; offer && offer < offers.items + offers.count; offer++)
        if (count && offer->best.earlier == offer[-1].best.earlier &&
            offer->best.later == offer[-1].best.later)
            offers.items[count - 1].sum += offer->sum;
        else
            offers.items[count++] = *offer;
    offers.count = count;
    array_sort(&offers, strongest_first);
    bool is_settled = true;
    for (size_t i = 0; i < offers.count && is_settled; i++) {
        uint32_t a = forest_root(forest, offers.items[i].best.earlier),
                 b = forest_root(forest, offers.items[i].best.later);
        if (a != b && may_merge(grouping, a, b, offers.items[i].best.basis)) {
            uint32_t x = forest_oldest(forest, a), y = forest_oldest(forest, b);
            join(grouping, a, b);
            uint32_t oldest = forest_oldest(forest, a);
            array_push(&grouping->changes, {CHANGE_MERGED, x + y - oldest, oldest});
        } else if (a != b) {
            is_settled = !grouping->one_to_one;
        }
    }
    array_free(&offers);
    return is_settled;
}

static bool is_among(const u32_array *records, uint32_t record)
{
    for (size_t i = 0; i < records->count; i++)
        if (records->items[i] == record)
            return true;
    return false;
}

void grouping_choose_around(struct grouping *grouping, uint32_t record)
{
    u32_array *members = &grouping->members;
    members->count = 0;
    forest_list_members(&grouping->forest, record, members);
    for (size_t i = 0; i < members->count; i++) {
        uint32_t member = members->items[i];
        GRAPH_EACH(edge, &grouping->graph, member)
        {
            uint32_t other = edge_other(edge, member);
            if (members->count < MOST_AROUND && !grouping->forest.nodes.items[other].deleted &&
                !is_among(members, other))
                forest_list_members(&grouping->forest, other, members);
        }
    }
    sort_u32(members->items, members->count);
}

void grouping_choose_clusters(struct grouping *grouping, u32_array *records)
{
    for (size_t i = 0; i < records->count; i++)
        records->items[i] = forest_root(&grouping->forest, records->items[i]);
    sort_u32(records->items, records->count);
    records->count = unique_u32(records->items, records->count);
    grouping->members.count = 0;
    for (size_t i = 0; i < records->count; i++)
        forest_list_members(&grouping->forest, records->items[i], &grouping->members);
    sort_u32(grouping->members.items, grouping->members.count);
}

void grouping_choose_all(struct grouping *grouping)
{
    grouping->members.count = 0;
    for (uint32_t record = 0; record < grouping->forest.nodes.count; record++) {
        const struct node *node = &grouping->forest.nodes.items[record];
        if (!node->deleted && (node->next_member != record || graph_newest(&grouping->graph, record)))
            array_push(&grouping->members, record);
    }
}

/* Makes each member a cluster of its own. `former` gets each one's oldest so far, and `links` those among
 * them. */
static void dissolve(struct grouping *grouping, u32_array *former, match_array *links)
{
    const u32_array *members = &grouping->members;
    for (size_t i = 0; i < members->count; i++)
        array_push(former, forest_oldest(&grouping->forest, members->items[i]));
    for (size_t i = 0; i < members->count; i++) {
        uint32_t member = members->items[i];
        forest_isolate(&grouping->forest, member);
        cannot_link_isolate(&grouping->rules, member, false);
        GRAPH_EACH(edge, &grouping->graph, member)
        if (edge->match.later == member && match_is_link(&edge->match) &&
            members->items[count_below_u32(members->items, i, edge->match.earlier)] == edge->match.earlier)
            array_push(links, edge->match);
    }
}

/* A member, by the cluster that it was in and the one that it is in now. */
struct move {
    uint32_t from, to, record, age;
};

static int by_clusters(const void *a, const void *b)
{
    const struct move *x = a, *y = b;
    if (x->from != y->from)
        return x->from < y->from ? -1 : 1;
    return pair_key(x->age, x->to) < pair_key(y->age, y->to) ? -1 : 1;
}

static bool begins_a_piece(const struct move *moves, size_t i)
{
    return !i || moves[i].from != moves[i - 1].from || moves[i].to != moves[i - 1].to;
}

/* The stored clusters may lead through a deleted record, so after a deletion every member is told again. */
static void note_split(struct grouping *grouping, const struct move *moves, size_t count, bool after_deletion)
{
    bool is_whole = moves[0].to == moves[count - 1].to && moves[0].record == moves[0].from;
    if (is_whole && !after_deletion)
        return;
    u32_array pieces = {0};
    for (size_t i = 0; i < count; i++) {
        if (begins_a_piece(moves, i))
            array_push(&pieces, moves[i].record);
        array_push(&grouping->changes, {CHANGE_MEMBER, moves[i].record, pieces.items[pieces.count - 1]});
    }
    sort_u32(pieces.items, pieces.count);
    for (size_t i = 0; i < pieces.count && !is_whole; i++)
        array_push(&grouping->changes, {CHANGE_SPLIT, pieces.items[i], moves[0].from});
    array_free(&pieces);
}

/* Any regrouping can be told as splits and then merges. */
static void note_changes(struct grouping *grouping, const u32_array *former, bool after_deletion)
{
    ARRAY(struct move) moves = {0};
    for (size_t i = 0; i < former->count; i++) {
        uint32_t member = grouping->members.items[i];
        array_push(&moves, {former->items[i], forest_oldest(&grouping->forest, member), member,
                            ages_of(&grouping->forest.ages, member)});
    }
    array_sort(&moves, by_clusters);
    for (size_t first = 0, end = 0; first < moves.count; first = end) {
        while (end < moves.count && moves.items[end].from == moves.items[first].from)
            end++;
        note_split(grouping, moves.items + first, end - first, after_deletion);
    }
    for (size_t i = 0; i < moves.count; i++)
        if (begins_a_piece(moves.items, i) && moves.items[i].record != moves.items[i].to)
            array_push(&grouping->changes, {CHANGE_MERGED, moves.items[i].record, moves.items[i].to});
    array_free(&moves);
}

/* Joins the members that are decided to be the same. If there is a `blocked`, it gets those whose clusters
 * are forbidden to merge; otherwise nothing is forbidden. */
static void join_decided(struct grouping *grouping, u32_array *blocked)
{
    for (size_t i = 0; i < grouping->members.count && grouping->decisions.decisions.count; i++) {
        uint32_t member = grouping->members.items[i];
        LEDGER_EACH(decision, &grouping->decisions, member)
        {
            if (decision->answer != ANSWER_SAME || decision->later != member || member >= grouping->arrived)
                continue;
            uint32_t a = forest_root(&grouping->forest, decision->earlier),
                     b = forest_root(&grouping->forest, member);
            if (a != b && blocked && is_forbidden(grouping, a, b))
                memcpy(array_extend(blocked, 2), (uint32_t[]){a, b}, 2 * sizeof a);
            else if (a != b)
                join(grouping, a, b);
        }
    }
}

/* Also frees the links. */
static void join_links(struct grouping *grouping, match_array links, bool after_deletion)
{
    array_sort(&links, best_first);
    /* A link that was refused is tried once more, when the clusters at its ends have their other members. */
    for (int pass = 0; pass < 2; pass++) {
        size_t refused = 0;
        for (size_t i = 0; i < links.count; i++) {
            uint32_t a = forest_root(&grouping->forest, links.items[i].earlier);
            uint32_t b = forest_root(&grouping->forest, links.items[i].later);
            if (a != b && (after_deletion || may_merge(grouping, a, b, links.items[i].basis)))
                join(grouping, a, b);
            else if (a != b)
                links.items[refused++] = links.items[i];
        }
        links.count = refused;
    }
    array_free(&links);
}

/* Groups the clusters of these records once more, and this time the decisions go first. */
static void force_decided(struct grouping *grouping, u32_array *blocked)
{
    u32_array all = grouping->members, former = {0};
    match_array links = {0};
    grouping->members = (u32_array){0};
    grouping_choose_clusters(grouping, blocked);
    dissolve(grouping, &former, &links);
    join_decided(grouping, NULL);
    join_links(grouping, links, false);
    array_free(&former);
    array_free(&grouping->members);
    grouping->members = all;
}

static void regroup(struct grouping *grouping, bool after_deletion)
{
    heartbeat();
    u32_array former = {0}, blocked = {0};
    match_array links = {0};
    dissolve(grouping, &former, &links);
    join_links(grouping, links, after_deletion);
    join_decided(grouping, after_deletion ? NULL : &blocked);
    if (blocked.count)
        force_decided(grouping, &blocked);
    note_changes(grouping, &former, after_deletion);
    array_free(&former);
    array_free(&blocked);
}

void grouping_regroup(struct grouping *grouping)
{
    regroup(grouping, false);
}

/* The records are all of one cluster. */
static void delete_together(struct grouping *grouping, const u32_array *records)
{
    u32_array *members = &grouping->members;
    struct node *nodes = grouping->forest.nodes.items;
    for (size_t i = 0; i < records->count; i++) {
        nodes[records->items[i]].deleted = true;
        array_push(&grouping->changes, {CHANGE_MEMBER, records->items[i], records->items[i]});
    }
    members->count = 0;
    forest_list_members(&grouping->forest, records->items[0], members);
    size_t left = 0;
    for (size_t i = 0; i < members->count; i++)
        if (!nodes[members->items[i]].deleted)
            members->items[left++] = members->items[i];
    members->count = left;
    sort_u32(members->items, members->count);
    regroup(grouping, true);
    for (size_t i = 0; i < records->count; i++) {
        forest_isolate(&grouping->forest, records->items[i]);
        cannot_link_isolate(&grouping->rules, records->items[i], true);
    }
}

/* Regrouping costs as much as the whole cluster's links, so each cluster gets it once. */
void grouping_delete(struct grouping *grouping, const uint32_t *records, size_t count, u32_array *unsettled)
{
    u64_array by_cluster = {0};
    u32_array together = {0};
    for (size_t i = 0; i < count; i++)
        array_push(&by_cluster, (uint64_t)forest_oldest(&grouping->forest, records[i]) << 32 | records[i]);
    sort_u64(by_cluster.items, count);
    for (size_t i = 0; i < count; i++) {
        array_push(&together, (uint32_t)by_cluster.items[i]);
        if (i + 1 < count && by_cluster.items[i + 1] >> 32 == by_cluster.items[i] >> 32)
            continue;
        delete_together(grouping, &together);
        together.count = 0;
        for (size_t left = 0; left < grouping->members.count && grouping->one_to_one; left++)
            array_push(unsettled, grouping->members.items[left]);
    }
    array_free(&by_cluster);
    array_free(&together);
}
