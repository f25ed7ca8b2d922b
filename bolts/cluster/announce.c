#include "bolts/cluster/announce.h"

#include "common/tuples/event.h"
#include "redis/rows.h"

static json_t *id_of(const struct cluster_state *state, uint32_t record)
{
    return json_string(text_pool_get(&state->ids, record));
}

/* `first` is the split's first piece, and `end` the end of all the changes. */
static json_t *split_event(const struct cluster_state *state, const struct change *first,
                           const struct change *end)
{
    json_t *pieces = json_array();
    for (const struct change *piece = first; piece < end && piece->kind == CHANGE_SPLIT; piece++)
        json_array_append_new(pieces, id_of(state, piece->record));
    return json_pack("{ss so so}", "event", "split", "cluster_id", id_of(state, first->other), "into",
                     pieces);
}

static json_t *merge_event(const struct cluster_state *state, const struct change *merge)
{
    return json_pack("{ss so so}", "event", "merge", "cluster_id", id_of(state, merge->other), "merged_id",
                     id_of(state, merge->record));
}

static struct id_outlet outlet_of(const struct cluster_state *state, struct batch *output)
{
    return (struct id_outlet){output, state->context->events ? &state->ids : NULL};
}

void announce_changes(struct cluster_state *state, struct batch *output)
{
    const struct change *changes = state->grouping.changes.items;
    size_t count = state->grouping.changes.count;
    for (size_t i = 0; i < count; i++) {
        bool is_merge = changes[i].kind == CHANGE_MERGED;
        bool begins_split = changes[i].kind == CHANGE_SPLIT && changes[i - 1].kind != CHANGE_SPLIT;
        state->counters[CLUSTER_MERGES] += is_merge;
        state->counters[CLUSTER_SPLITS] += begins_split;
        if (changes[i].kind != CHANGE_SPLIT)
            array_push(&state->pointers, {changes[i].record, changes[i].other});
        if (state->stable_ids) {
            stable_ids_touch(state->stable_ids, changes[i].record);
            continue;
        }
        moves_touch(&state->moves, changes[i].record);
        if (state->context->events && (is_merge || begins_split))
            event_append(&output->parts[PART_EVENTS], is_merge
                                                          ? merge_event(state, changes + i)
                                                          : split_event(state, changes + i, changes + count));
    }
    state->grouping.changes.count = 0;
}

void announce_ids(struct cluster_state *state, struct batch *output)
{
    if (state->stable_ids)
        stable_ids_settle(state->stable_ids, &state->grouping.forest, state->grouping.arrived,
                          outlet_of(state, output));
}

void announce_record(struct cluster_state *state, uint32_t record, struct batch *output)
{
    if (state->stable_ids) {
        announce_ids(state, output);
        return;
    }
    struct forest *forest = &state->grouping.forest;
    if (state->context->moves)
        moves_admit(&state->moves, forest, record + 1);
    if (state->context->events && !forest_flags(forest, record)->is_deleted)
        event_append(&output->parts[PART_EVENTS],
                     json_pack("{ss so so}", "event", "record", "id", id_of(state, record), "cluster_id",
                               id_of(state, forest_oldest(forest, record))));
}

void announce_batch(struct cluster_state *state, struct batch *output)
{
    if (state->stable_ids)
        stable_ids_end_batch(state->stable_ids, &state->grouping.forest, outlet_of(state, output));
    else
        moves_announce(&state->moves, &state->grouping.forest, &state->ids, &output->parts[PART_EVENTS]);
}

void announce_writes(struct cluster_state *state, struct batch *output)
{
    clusters_write(&output->parts[PART_WRITES], &state->pointers);
    rows_write_matches(&output->parts[PART_WRITES], KEY_REJECTED_LINKS, state->rejected.items,
                       state->rejected.count);
    state->pointers.count = state->rejected.count = 0;
}
