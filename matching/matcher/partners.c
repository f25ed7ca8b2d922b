#include "matching/matcher/partners.h"

#include "matching/matcher/many_pairs.h"

#define MOST_PARTNERS 5
#define MOST_EDGES_SEEN 256 /* of a record's kept pairs, the newest */

/* The held records that it is linked to, ascending. They live in the first workspace until the next call. */
static const u32_array *find_partners(const struct matcher *matcher, uint32_t record, uint32_t most_edges)
{
    u32_array *partners = &matcher->workspaces[0]->others;
    partners->count = 0;
    GRAPH_EACH(edge, &matcher->kept, record)
    {
        if (!most_edges--)
            break;
        if (edge->match.kind == MATCH_LINK && matcher_holds(matcher, edge_other(edge, record)))
            array_push(partners, edge_other(edge, record));
    }
    sort_u32(partners->items, partners->count);
    return partners;
}

static void want(const struct matcher *matcher, uint32_t a, uint32_t b, u64_array *wanted)
{
    if (a == b || !matcher_owns(matcher, min_u32(a, b)))
        return;
    const struct edge *known = graph_find(&matcher->kept, a, b);
    if (!known || known->match.kind == MATCH_NONE)
        array_push(wanted, pair_key(min_u32(a, b), max_u32(a, b)));
}

static void want_around(const struct matcher *matcher, uint32_t record, u64_array *wanted)
{
    const u32_array *partners = find_partners(matcher, record, MOST_EDGES_SEEN);
    size_t count = partners->count, taken = min_size(count, MOST_PARTNERS);
    for (size_t i = 1; i < taken; i++)
        for (size_t j = 0; j < i; j++)
            want(matcher, partners->items[i * count / taken], partners->items[j * count / taken], wanted);
    if (count != 1)
        return;
    /* One link is too few to join a large cluster, and the search may have found no more of a garbled record.
     */
    partners = find_partners(matcher, *partners->items, MOST_EDGES_SEEN);
    count = partners->count;
    taken = min_size(count, MOST_PARTNERS);
    for (size_t i = 0; i < taken; i++)
        want(matcher, partners->items[i * count / taken], record, wanted);
}

static void judge_one(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                      size_t place, void *context)
{
    (void)place, (void)context;
    struct verdict verdict;
    *pair = judge_measure(matcher, workspace, pair->earlier, pair->later);
    judge_pair(matcher, workspace, pair, &verdict);
}

/* Frees `wanted`. */
static void judge_wanted(struct matcher *matcher, u64_array *wanted)
{
    match_array pairs = {0};
    many_pairs_of_keys(wanted, &pairs);
    array_free(wanted);
    many_pairs_run(matcher, pairs.items, pairs.count, judge_one, NULL);
    for (size_t i = 0; i < pairs.count; i++)
        if (pairs.items[i].kind == MATCH_LINK ? matcher_may_link(matcher, &pairs.items[i])
                                              : pairs.items[i].kind != MATCH_NONE)
            matcher_keep(matcher, pairs.items[i]);
    array_free(&pairs);
}

void partners_judge(struct matcher *matcher, uint32_t first, uint32_t end)
{
    u64_array wanted = {0};
    for (uint32_t record = first; record < end && !matcher->settings.one_to_one; record++)
        if (graph_newest(&matcher->kept, record) && matcher_holds(matcher, record))
            want_around(matcher, record, &wanted);
    if (wanted.count)
        judge_wanted(matcher, &wanted);
}

void partners_judge_survivors(struct matcher *matcher, uint32_t record)
{
    u64_array wanted = {0};
    const u32_array *partners = find_partners(matcher, record, UINT32_MAX);
    for (size_t i = 1, before = 0; i < partners->count; i++) {
        want(matcher, partners->items[before], partners->items[i], &wanted);
        before = matcher_owns(matcher, partners->items[i]) ? i : before;
    }
    if (wanted.count)
        judge_wanted(matcher, &wanted);
}
