#include "bolts/cluster/sweep.h"

#include "common/base/log.h"

#define FEWEST_CHANGES 20
#define ONE_IN 20 /* clusters */

void sweep_check(struct cluster_state *state)
{
    struct forest *forest = &state->grouping.forest;
    const change_array *changes = &state->grouping.changes;
    uint32_t published = state->published;
    size_t merges = 0, splits = 0, clusters = 0;
    for (size_t i = 0; i < changes->count; i++) {
        const struct change *change = &changes->items[i];
        bool begins_split = change->kind == CHANGE_SPLIT && change[-1].kind != CHANGE_SPLIT;
        merges += change->kind == CHANGE_MERGED && change->record < published && change->other < published;
        splits += begins_split && change->other < published;
    }
    if (state->context->events)
        state->published = forest_count(forest);
    if (merges + splits < FEWEST_CHANGES)
        return;
    for (uint32_t record = 0; record < published; record++)
        clusters += !forest_flags(forest, record)->is_deleted && forest_oldest(forest, record) == record;
    if ((merges + splits) * ONE_IN > clusters)
        log_warning("a new model makes %s merges and %s splits among the earlier records, and leaves them %s "
                    "clusters; if that is not wanted, check the answers in doppel decide --list, or keep one "
                    "model with doppel rebuild --model",
                    text_grouped(merges).text, text_grouped(splits).text, text_grouped(clusters).text);
}
