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

/* A newcomer's own `record` event will name its cluster. So a large cluster is not walked for each that
 * joins. */
void moves_touch(struct moves *moves, uint32_t record)
{
    if (record < moves->told.count)
        array_push(&moves->touched, record);
}

static void find_moved(struct moves *moves, struct forest *forest, uint32_t root, u32_array *moved)
{
    uint32_t age = age_of_cluster(forest, root);
    FOREST_EACH(member, forest, root)
    {
        if (member < moves->told.count && moves->told.items[member] != age &&
            !forest_flags(forest, member)->is_deleted) {
            moves->told.items[member] = age;
            array_push(moved, member);
        }
    }
}

void moves_announce(struct moves *moves, struct forest *forest, const struct text_pool *ids,
                    struct buffer *events)
{
    u32_array *roots = &moves->touched, moved = {0};
    for (size_t i = 0; i < roots->count; i++)
        roots->items[i] = forest_root(forest, roots->items[i]);
    sort_u32(roots->items, roots->count);
    for (size_t i = 0, count = unique_u32(roots->items, roots->count); i < count; i++)
        find_moved(moves, forest, roots->items[i], &moved);
    roots->count = 0;
    sort_u32(moved.items, moved.count);
    for (size_t i = 0; i < moved.count; i++)
        event_append(events,
                     json_pack("{ss ss ss}", "event", "move", "id", text_pool_get(ids, moved.items[i]),
                               "cluster_id", text_pool_get(ids, forest_oldest(forest, moved.items[i]))));
    array_free(&moved);
}

void moves_free(struct moves *moves)
{
    array_free(&moves->told);
    array_free(&moves->touched);
}
