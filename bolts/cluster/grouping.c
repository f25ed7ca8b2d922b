#include "bolts/cluster/grouping.h"

#include <math.h>

#include "common/base/heartbeat.h"

#define SCORE_BITS 62 /* of a link's rank; those above hold its basis */

void grouping_open(struct grouping *grouping, double support, bool one_to_one)
{
    grouping->support =
        (struct support){.share = support, .forest = &grouping->forest, .graph = &grouping->graph};
    grouping->one_to_one = one_to_one;
}

void grouping_close(struct grouping *grouping)
{
    forest_free(&grouping->forest);
    graph_free(&grouping->graph);
    support_free(&grouping->support);
    cannot_link_close(&grouping->rules);
    array_free(&grouping->inputs);
    ledger_free(&grouping->decisions);
    array_free(&grouping->changes);
    array_free(&grouping->offers);
}

void grouping_add_record(struct grouping *grouping, const struct record *record, uint32_t input,
                         bool is_reference)
{
    struct forest *forest = &grouping->forest;
    forest_grow(forest, record->number + 1);
    forest_flags(forest, record->number)->is_deleted = !*record->id;
    while (grouping->one_to_one && grouping->inputs.count <= record->number)
        array_push(&grouping->inputs, input);
    uint32_t root = forest_root(forest, record->number);
    cannot_link_add(&grouping->rules, record, root, grouping->arrived);
    if (*record->id && is_reference)
        cannot_link_add_reference(&grouping->rules, record->number, root);
}

/* The bits of a double from 0 to 1, read as an integer, rise with it and stay below 2^62. */
struct ranked_link grouping_rank_link(const struct match *link)
{
    static const uint64_t precedence[] = {[BASIS_FORCED] = 0, [BASIS_COPIES] = 1, [BASIS_WEIGHED] = 2};
    union {
        double real;
        uint64_t bits;
    } score = {fabs(link->score)}, best = {1};
    return (struct ranked_link){precedence[link->basis] << SCORE_BITS | (best.bits - score.bits),
                                link->earlier, link->later};
}

static bool needs_support(struct ranked_link link)
{
    return link.rank >= grouping_rank_link(&(struct match){.score = 1, .basis = BASIS_WEIGHED}).rank;
}

static bool share_an_input(const struct grouping *grouping, uint32_t a, uint32_t b)
{
    FOREST_EACH(x, &grouping->forest, a)
    {
        FOREST_EACH(y, &grouping->forest, b)
        {
            if (grouping->inputs.items[x] == grouping->inputs.items[y])
                return true;
        }
    }
    return false;
}

static bool keeps_apart(struct forest *forest, const struct decision *decision, uint32_t a, uint32_t b)
{
    if (decision->answer != ANSWER_DIFFERENT || decision->later >= forest_count(forest))
        return false;
    uint32_t x = forest_root(forest, decision->earlier), y = forest_root(forest, decision->later);
    return (x == a && y == b) || (x == b && y == a);
}

/* Walks all the decisions or the smaller cluster, whichever is shorter. */
static bool are_decided_apart(struct grouping *grouping, uint32_t a, uint32_t b)
{
    struct forest *forest = &grouping->forest;
    const decision_array *all = &grouping->decisions.decisions;
    uint32_t smaller = forest_smaller(forest, a, b);
    if (all->count < forest_size(forest, smaller)) {
        for (size_t i = 0; i < all->count; i++)
            if (keeps_apart(forest, &all->items[i], a, b))
                return true;
        return false;
    }
    FOREST_EACH(member, forest, smaller)
    {
        LEDGER_EACH(decision, &grouping->decisions, member)
        {
            if (keeps_apart(forest, decision, a, b))
                return true;
        }
    }
    return false;
}

bool grouping_forbids(struct grouping *grouping, uint32_t a, uint32_t b)
{
    return cannot_link_forbids(&grouping->rules, a, b, grouping->arrived) ||
           (grouping->one_to_one && share_an_input(grouping, a, b)) || are_decided_apart(grouping, a, b);
}

bool grouping_may_merge(struct grouping *grouping, uint32_t a, uint32_t b, struct ranked_link link)
{
    heartbeat();
    return !grouping_forbids(grouping, a, b) &&
           (!needs_support(link) || support_suffices(&grouping->support, a, b));
}

void grouping_join(struct grouping *grouping, uint32_t a, uint32_t b)
{
    cannot_link_join(&grouping->rules, a, b);
    support_join(&grouping->support, a, b);
}

void grouping_isolate(struct grouping *grouping, uint32_t record)
{
    cannot_link_isolate(&grouping->rules, record, forest_flags(&grouping->forest, record)->is_deleted);
    support_isolate(&grouping->support, record);
}

static int by_clusters_then_best(const void *a, const void *b)
{
    struct ranked_link x = ((const struct offer *)a)->best, y = ((const struct offer *)b)->best;
    uint64_t one = pair_key(x.earlier, x.later), other = pair_key(y.earlier, y.later);
    return one != other ? (one > other) - (one < other) : (x.rank > y.rank) - (x.rank < y.rank);
}

static int strongest_first(const void *a, const void *b)
{
    const struct offer *x = a, *y = b;
    if (x->sum == y->sum || !needs_support(x->best) || !needs_support(y->best))
        return ranked_link_precedes(x->best, y->best) ? -1 : 1;
    return x->sum < y->sum ? 1 : -1;
}

static void gather_offers(struct grouping *grouping, size_t first)
{
    grouping->offers.count = 0;
    for (size_t i = first; i < grouping->graph.edges.count; i++) {
        struct match link = grouping->graph.edges.items[i].match;
        link.earlier = forest_oldest(&grouping->forest, link.earlier);
        link.later = forest_oldest(&grouping->forest, link.later);
        if (match_is_link(&link))
            array_push(&grouping->offers, {grouping_rank_link(&link), link.score});
    }
    array_sort(&grouping->offers, by_clusters_then_best);
    struct offer *offers = grouping->offers.items;
    size_t count = 0;
    for (size_t i = 0; i < grouping->offers.count; i++)
        if (count && offers[i].best.earlier == offers[count - 1].best.earlier &&
            offers[i].best.later == offers[count - 1].best.later)
            offers[count - 1].sum += offers[i].sum;
        else
            offers[count++] = offers[i];
    grouping->offers.count = count;
    array_sort(&grouping->offers, strongest_first);
}

bool grouping_extend(struct grouping *grouping, size_t first)
{
    struct forest *forest = &grouping->forest;
    gather_offers(grouping, first);
    for (size_t i = 0; i < grouping->offers.count; i++) {
        struct ranked_link link = grouping->offers.items[i].best;
        uint32_t a = forest_root(forest, link.earlier), b = forest_root(forest, link.later);
        if (a == b)
            continue;
        if (grouping_may_merge(grouping, a, b, link)) {
            uint32_t x = forest_oldest(forest, a), y = forest_oldest(forest, b);
            grouping_join(grouping, a, b);
            uint32_t oldest = forest_oldest(forest, a);
            changes_add(&grouping->changes, forest, (struct change){CHANGE_MERGED, x + y - oldest, oldest});
        } else if (grouping->one_to_one) {
            return false;
        }
    }
    return true;
}
