#include "bolts/cluster/support.h"

#include "common/base/numbers.h"

/* The candidate search is bounded, so most pairs between two large clusters are never compared. Only so many
 * records of the smaller cluster, and of the larger, count towards the pairs that could be links. */
#define MOST_OF_SMALLER 8
#define MOST_OF_LARGER 16
/* A stray record in a cluster does less harm than a wrong merge of two groups, so a single record needs only
 * this much of the share. */
#define SINGLE_RECORD_FACTOR 0.6
#define FEWEST_EDGES_TO_TALLY 64 /* a shorter walk is simply done again */

void support_free(struct support *support)
{
    dictionary_free(&support->tallied);
    array_free(&support->tallies);
}

static void drop_tallies(struct support *support)
{
    dictionary_clear(&support->tallied);
    support->tallies.count = 0;
}

/* `step` is 1, or -1 to take the edge out again. A rule may have put a record among others that it
 * contradicts, so the conflicts of a record with a forced link do not speak for its cluster. */
static void count_edge(const struct forest *forest, const struct match *edge, int step,
                       struct edge_tally *tally)
{
    if (match_is_link(edge))
        tally->links += step;
    else if (!forest_flags(forest, edge->earlier)->has_forced_link &&
             !forest_flags(forest, edge->later)->has_forced_link)
        *(edge->kind == MATCH_CANNOT_LINK ? &tally->cannot_links : &tally->conflicts) += step;
}

static uint64_t key_of(uint32_t a, uint32_t b)
{
    return pair_key(min_u32(a, b), max_u32(a, b));
}

/* Takes roots. NULL if the two have no tally. */
static struct edge_tally *find_tally(const struct support *support, uint32_t a, uint32_t b)
{
    if (!forest_flags(support->forest, a)->has_tallies || !forest_flags(support->forest, b)->has_tallies)
        return NULL;
    uint64_t key = key_of(a, b);
    uint32_t place = dictionary_find(&support->tallied, (const char *)&key, sizeof key);
    return place == DICTIONARY_ABSENT ? NULL : &support->tallies.items[place];
}

static void keep_tally(struct support *support, uint32_t a, uint32_t b, struct edge_tally tally)
{
    uint64_t key = key_of(a, b);
    dictionary_add(&support->tallied, (const char *)&key, sizeof key);
    array_push(&support->tallies, tally);
    forest_flags(support->forest, a)->has_tallies = forest_flags(support->forest, b)->has_tallies = true;
}

/* Adds to `walked` the edges that it had to look at. */
static struct edge_tally count_edges(struct support *support, uint32_t a, uint32_t b, size_t *walked)
{
    const struct edge_tally *kept = find_tally(support, a, b);
    if (kept)
        return *kept;
    struct forest *forest = support->forest;
    uint32_t smaller = forest_smaller(forest, a, b), larger = a + b - smaller;
    struct edge_tally tally = {0};
    FOREST_EACH(member, forest, smaller)
    {
        GRAPH_EACH(edge, support->graph, member)
        {
            ++*walked;
            if (forest_root(forest, edge_other(edge, member)) == larger)
                count_edge(forest, &edge->match, 1, &tally);
        }
    }
    return tally;
}

struct edge_tally support_count(struct support *support, uint32_t a, uint32_t b)
{
    return count_edges(support, a, b, &(size_t){0});
}

static bool is_a_copy(struct support *support, uint32_t member, uint32_t root)
{
    GRAPH_EACH(edge, support->graph, member)
    {
        if (edge->match.basis == BASIS_COPIES && edge->match.later == member &&
            forest_root(support->forest, edge->match.earlier) == root)
            return true;
    }
    return false;
}

/* The cluster's records, up to MOST_OF_SMALLER, leaving out those that are copies of an earlier one. */
static uint32_t count_distinct(struct support *support, uint32_t root)
{
    uint32_t count = 0;
    FOREST_EACH(member, support->forest, root)
    {
        if (!is_a_copy(support, member, root) && ++count == MOST_OF_SMALLER)
            break;
    }
    return count;
}

static double links_needed(const struct support *support, uint32_t smaller_size, uint32_t larger_size)
{
    double pairs = min_u32(smaller_size, MOST_OF_SMALLER) * (double)min_u32(larger_size, MOST_OF_LARGER);
    return pairs * support->share * (smaller_size == 1 ? SINGLE_RECORD_FACTOR : 1);
}

static bool is_enough(struct support *support, uint32_t a, uint32_t b, struct edge_tally tally)
{
    if (tally.cannot_links || tally.links <= tally.conflicts)
        return false;
    uint32_t smaller = forest_smaller(support->forest, a, b),
             larger_size = forest_size(support->forest, a + b - smaller);
    /* Copies count as one record. That can only lower the bar, so they are looked for only if it must fall.
     */
    return (double)tally.links >= links_needed(support, forest_size(support->forest, smaller), larger_size) ||
           (double)tally.links >= links_needed(support, count_distinct(support, smaller), larger_size);
}

bool support_suffices(struct support *support, uint32_t a, uint32_t b)
{
    size_t walked = 0;
    struct edge_tally tally = count_edges(support, a, b, &walked);
    if (is_enough(support, a, b, tally))
        return true;
    if (walked >= FEWEST_EDGES_TO_TALLY)
        keep_tally(support, a, b, tally);
    return false;
}

static void update_tally(struct support *support, const struct match *edge, int step)
{
    struct forest *forest = support->forest;
    if (!support->tallies.count)
        return;
    struct edge_tally *tally =
        find_tally(support, forest_root(forest, edge->earlier), forest_root(forest, edge->later));
    if (tally)
        count_edge(forest, edge, step, tally);
}

static void note_forced_link(struct support *support, uint32_t record)
{
    if (forest_flags(support->forest, record)->has_forced_link)
        return;
    GRAPH_EACH(edge, support->graph, record)
    {
        if (!match_is_link(&edge->match))
            update_tally(support, &edge->match, -1);
    }
    forest_flags(support->forest, record)->has_forced_link = true;
}

struct edge *support_add_edge(struct support *support, struct match match)
{
    if (match.basis == BASIS_FORCED) {
        note_forced_link(support, match.earlier);
        note_forced_link(support, match.later);
    }
    update_tally(support, &match, 1);
    return graph_add(support->graph, match);
}

void support_remove_all_edges(struct support *support)
{
    graph_clear(support->graph);
    drop_tallies(support);
    for (uint32_t record = 0; record < forest_count(support->forest); record++)
        forest_flags(support->forest, record)->has_forced_link = false;
}

/* The root that stays takes over the other cluster's edges. The tallies of the root that goes are never
 * looked up again, unless support_isolate makes it a root once more, and that drops them. */
void support_join(struct support *support, uint32_t a, uint32_t b)
{
    struct forest *forest = support->forest;
    uint32_t stays = forest_size(forest, a) >= forest_size(forest, b) ? a : b, goes = a + b - stays;
    if (forest_flags(forest, stays)->has_tallies) {
        FOREST_EACH(member, forest, goes)
        {
            GRAPH_EACH(edge, support->graph, member)
            {
                struct edge_tally *tally =
                    find_tally(support, stays, forest_root(forest, edge_other(edge, member)));
                if (tally)
                    count_edge(forest, &edge->match, 1, tally);
            }
        }
    }
    forest_join(forest, stays, goes);
}

void support_isolate(struct support *support, uint32_t record)
{
    struct record_flags *flags = forest_flags(support->forest, record);
    if (flags->has_tallies && support->tallies.count)
        drop_tallies(support);
    flags->has_tallies = false;
    forest_isolate(support->forest, record);
}
