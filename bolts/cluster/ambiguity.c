#include "bolts/cluster/ambiguity.h"

#define LARGEST 32      /* of the two clusters; the bound keeps the cost of a record's arrival constant */
#define AS_DOUBTFUL 1.1 /* the most that one link's chance of being wrong may be, over the other's */

/* The best score of its links within its cluster, leaving aside its copies; or 0 if a rule holds it there. */
static double best_within(struct grouping *grouping, uint32_t record, uint32_t root)
{
    double best = 0;
    GRAPH_EACH(edge, &grouping->graph, record)
    {
        if (!match_is_link(&edge->match) || edge->match.basis == BASIS_COPIES ||
            forest_root(&grouping->forest, edge_other(edge, record)) != root)
            continue;
        if (edge->match.basis == BASIS_FORCED)
            return 0;
        best = edge->match.score > best ? edge->match.score : best;
    }
    return best;
}

static bool is_at_odds_with(struct grouping *grouping, uint32_t record, uint32_t root)
{
    GRAPH_EACH(edge, &grouping->graph, record)
    {
        if (!match_is_link(&edge->match) && forest_root(&grouping->forest, edge_other(edge, record)) == root)
            return true;
    }
    LEDGER_EACH(decision, &grouping->decisions, record)
    {
        uint32_t other = decision_other(decision, record);
        if (decision->answer == ANSWER_DIFFERENT && other < forest_count(&grouping->forest) &&
            forest_root(&grouping->forest, other) == root)
            return true;
    }
    return false;
}

bool ambiguity_holds(struct grouping *grouping, uint32_t record)
{
    struct forest *forest = &grouping->forest;
    uint32_t own = forest_root(forest, record);
    if (grouping->one_to_one || forest_size(forest, own) > LARGEST)
        return false;
    double best = -1; /* until it is needed, as it seldom is */
    GRAPH_EACH(edge, &grouping->graph, record)
    {
        uint32_t other = forest_root(forest, edge_other(edge, record));
        if (other == own || !match_is_link(&edge->match) || forest_size(forest, other) > LARGEST ||
            forest_flags(forest, edge_other(edge, record))->is_deleted)
            continue;
        best = best < 0 ? best_within(grouping, record, own) : best;
        if (best > 0 && 1 - edge->match.score <= AS_DOUBTFUL * (1 - best) &&
            !is_at_odds_with(grouping, record, other)) {
            struct edge_tally tally = support_count(&grouping->support, own, other);
            if (tally.cannot_links || tally.conflicts >= tally.links)
                return true;
        }
    }
    return false;
}

bool ambiguity_arises(struct grouping *grouping, size_t first)
{
    for (size_t i = first; i < grouping->graph.edges.count; i++) {
        struct match link = grouping->graph.edges.items[i].match;
        if (match_is_link(&link) &&
            (ambiguity_holds(grouping, link.earlier) || ambiguity_holds(grouping, link.later)))
            return true;
    }
    return false;
}
