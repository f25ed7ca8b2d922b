#include "bolts/cluster/decisions.h"

#include "bolts/cluster/links.h"
#include "bolts/cluster/regroup.h"

static bool is_broken(struct grouping *grouping, const struct decision *decision)
{
    struct match pair = {.earlier = decision->earlier, .later = decision->later};
    return decision_binds(decision) && grouping_unites(grouping, &pair) != (decision->answer == ANSWER_SAME);
}

static void add_records_of(const struct decision *decision, u32_array *records)
{
    array_push(records, decision->earlier);
    array_push(records, decision->later);
}

/* Ruling out a link that was not used may leave an ambiguous record with one cluster to join. */
static void add_neighbours_if_freed(struct grouping *grouping, const struct decision *decision,
                                    u32_array *records)
{
    if (decision->answer != ANSWER_DIFFERENT || decision->later >= grouping->arrived)
        return;
    const struct edge *edge = graph_find(&grouping->graph, decision->earlier, decision->later);
    if (!edge || !match_is_link(&edge->match) || grouping_unites(grouping, &edge->match))
        return;
    u32_array around = regroup_list_around(grouping, decision->later);
    memcpy(array_extend(records, around.count), around.items, around.count * sizeof *around.items);
    array_free(&around);
}

void cluster_take_decisions(struct cluster_state *state, const struct batch *input, struct batch *output)
{
    u32_array in_question = {0};
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DECISIONS, struct decision); i++) {
        const struct decision *decision = BATCH_ITEMS(input, PART_DECISIONS, struct decision) + i;
        struct decision former = ledger_set(&state->grouping.decisions, decision);
        /* A batch that deletes records only withdraws their decisions, or hands them to their new versions,
         * which are yet to come. The deletion itself regroups the clusters. */
        if (input->parts[PART_DELETIONS].size)
            continue;
        add_neighbours_if_freed(&state->grouping, decision, &in_question);
        if (decision_binds(&former) || is_broken(&state->grouping, decision))
            add_records_of(decision, &in_question);
    }
    links_regroup(state, &in_question, output);
    array_free(&in_question);
}

void cluster_apply_decisions(struct cluster_state *state, uint32_t record, struct batch *output)
{
    if (!state->grouping.decisions.decisions.count)
        return;
    u32_array in_question = {0};
    LEDGER_EACH(decision, &state->grouping.decisions, record)
    {
        if (decision->later == record && is_broken(&state->grouping, decision))
            add_records_of(decision, &in_question);
    }
    links_regroup(state, &in_question, output);
    array_free(&in_question);
}
