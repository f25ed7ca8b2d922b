#include "bolts/cluster/deletion.h"

#include "common/base/heartbeat.h"

/* A search for the pieces of one cluster. A surviving member `is_marked` until it is in a piece, and a
 * neighbour of a deleted record also `is_sought` until then. */
struct search {
    struct grouping *grouping;
    u32_array neighbours;
    size_t sought; /* how many of them are in no piece yet */
    /* Members of the piece in hand whose edges are yet to be followed. The neighbours' go first, since they
     * are likeliest to lead to the other neighbours. */
    u32_array first_in_line, next_in_line;
};

static void seek(struct search *search, uint32_t record)
{
    const struct forest *forest = &search->grouping->forest;
    if (record >= forest_count(forest) || !forest_flags(forest, record)->is_marked ||
        forest_flags(forest, record)->is_sought)
        return;
    forest_flags(forest, record)->is_sought = true;
    array_push(&search->neighbours, record);
    search->sought++;
}

/* Its decisions have been withdrawn by now, but the ledger's graph still has their edges. */
static void seek_neighbours(struct search *search, uint32_t deleted)
{
    GRAPH_EACH(edge, &search->grouping->graph, deleted)
    {
        if (match_is_link(&edge->match))
            seek(search, edge_other(edge, deleted));
    }
    GRAPH_EACH(edge, &search->grouping->decisions.graph, deleted)
    {
        seek(search, edge_other(edge, deleted));
    }
}

/* `piece` is the piece's first record. Does nothing with a record that is in a piece, or is no member. */
static void add_to_piece(struct search *search, uint32_t piece, uint32_t record)
{
    struct forest *forest = &search->grouping->forest;
    struct record_flags *flags = forest_flags(forest, record);
    if (!flags->is_marked)
        return;
    array_push(flags->is_sought ? &search->first_in_line : &search->next_in_line, record);
    search->sought -= flags->is_sought;
    flags->is_marked = flags->is_sought = false;
    if (record != piece)
        grouping_join(search->grouping, forest_root(forest, piece), record);
}

/* Ends when the piece is whole, or has the last of the neighbours. */
static void grow_piece(struct search *search, uint32_t piece)
{
    struct grouping *grouping = search->grouping;
    add_to_piece(search, piece, piece);
    while (search->sought && (search->first_in_line.count || search->next_in_line.count)) {
        u32_array *line = search->first_in_line.count ? &search->first_in_line : &search->next_in_line;
        uint32_t member = line->items[--line->count];
        GRAPH_EACH(edge, &grouping->graph, member)
        {
            if (match_is_link(&edge->match))
                add_to_piece(search, piece, edge_other(edge, member));
        }
        LEDGER_EACH(decision, &grouping->decisions, member)
        {
            if (grouping_is_tied_by(grouping, decision))
                add_to_piece(search, piece, decision_other(decision, member));
        }
    }
}

/* The survivors are each a cluster of their own, and marked. */
static void join_pieces(struct grouping *grouping, const u32_array *deleted,
                        const former_member_array *survivors)
{
    struct search search = {.grouping = grouping};
    for (size_t i = 0; i < deleted->count; i++)
        seek_neighbours(&search, deleted->items[i]);
    uint32_t piece = survivors->items[0].record;
    for (size_t i = 0; search.sought; i++)
        if (forest_flags(&grouping->forest, search.neighbours.items[i])->is_sought)
            grow_piece(&search, piece = search.neighbours.items[i]);
    /* All the other pieces are whole, so whatever has not been reached belongs to the last. */
    for (size_t i = 0; i < survivors->count; i++)
        add_to_piece(&search, piece, survivors->items[i].record);
    array_free(&search.neighbours);
    array_free(&search.first_in_line);
    array_free(&search.next_in_line);
}

/* The records are all of one cluster. */
static void delete_from_cluster(struct grouping *grouping, const u32_array *deleted, u32_array *all_survivors)
{
    heartbeat();
    struct forest *forest = &grouping->forest;
    bool breaks_pointers = false;
    for (size_t i = 0; i < deleted->count; i++) {
        uint32_t record = deleted->items[i];
        breaks_pointers |= forest_flags(forest, record)->is_pointed_at;
        forest_flags(forest, record)->is_deleted = true;
        changes_add(&grouping->changes, forest, (struct change){CHANGE_MEMBER, record, record});
    }
    former_member_array survivors = {0};
    uint32_t cluster = forest_oldest(forest, deleted->items[0]);
    FOREST_EACH(member, forest, cluster)
    {
        if (!forest_flags(forest, member)->is_deleted)
            array_push(&survivors, {member, cluster});
    }
    for (size_t i = 0; i < deleted->count; i++)
        grouping_isolate(grouping, deleted->items[i]);
    for (size_t i = 0; i < survivors.count; i++) {
        grouping_isolate(grouping, survivors.items[i].record);
        forest_flags(forest, survivors.items[i].record)->is_marked = true;
        array_push(all_survivors, survivors.items[i].record);
    }
    if (survivors.count)
        join_pieces(grouping, deleted, &survivors);
    changes_describe(&grouping->changes, forest, &survivors, breaks_pointers);
    array_free(&survivors);
}

/* Each cluster is walked once, however many of its records go. */
void deletion_apply(struct grouping *grouping, const uint32_t *records, size_t count, u32_array *survivors)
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
        delete_from_cluster(grouping, &together, survivors);
        together.count = 0;
    }
    array_free(&by_cluster);
    array_free(&together);
}
