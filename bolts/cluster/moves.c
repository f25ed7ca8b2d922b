#include "bolts/cluster/moves.h"

#include "common/tuples/event.h"

static uint32_t age_of_cluster(struct forest *forest, uint32_t record)
{
    return ages_of(&forest->ages, forest_oldest(forest, record));
}

void moves_admit(struct moves *moves, struct forest *forest, uint32_t end)
{
    while (moves->told.count < end)
        array_push(&moves->told, age_of_cluster(forest, (uint32_t)moves->told.count));
}

/* A record that has yet to be told of needs no move, and so a large cluster is not walked for each newcomer.
 */
void moves_touch(struct moves *moves, uint32_t record)
{
    if (record < moves->told.count)
        array_push(&moves->touched, record);
}

void moves_announce(struct moves *moves, struct forest *forest, const struct text_pool *ids,
                    struct buffer *events)
{
    u32_array *roots = &moves->touched, members = {0};
    if (!roots->count)
        return;
    for (size_t i = 0; i < roots->count; i++)
        roots->items[i] = forest_root(forest, roots->items[i]);
    sort_u32(roots->items, roots->count);
    for (size_t i = 0, count = unique_u32(roots->items, roots->count); i < count; i++)
        forest_list_members(forest, roots->items[i], &members);
    sort_u32(members.items, members.count);
    for (size_t i = 0; i < members.count; i++) {
        uint32_t record = members.items[i], age = age_of_cluster(forest, record);
        if (forest->nodes.items[record].deleted || record >= moves->told.count ||
            moves->told.items[record] == age)
            continue;
        moves->told.items[record] = age;
        event_append(events, json_pack("{ss ss ss}", "event", "move", "id", text_pool_get(ids, record),
                                       "cluster_id", text_pool_get(ids, forest_oldest(forest, record))));
    }
    roots->count = 0;
    array_free(&members);
}

void moves_free(struct moves *moves)
{
    array_free(&moves->told);
    array_free(&moves->touched);
}
