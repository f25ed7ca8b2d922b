#include "bolts/cluster/changes.h"

#include "common/tuples/pair.h"

void changes_add(change_array *changes, struct forest *forest, struct change change)
{
    array_push(changes, change);
    if (change.kind == CHANGE_MEMBER) /* its whole former cluster gets new pointers, the oldest first */
        forest_flags(forest, change.record)->is_pointed_at = false;
    if (change.kind != CHANGE_SPLIT && change.other != change.record)
        forest_flags(forest, change.other)->is_pointed_at = true;
}

/* A piece is the records that were in one cluster and are in one cluster now. */
struct piece_member {
    uint32_t from, to, record, age;
};

/* Each piece comes together, with its oldest record first. */
static int by_piece(const void *a, const void *b)
{
    const struct piece_member *x = a, *y = b;
    if (x->from != y->from)
        return x->from < y->from ? -1 : 1;
    return pair_key(x->age, x->to) < pair_key(y->age, y->to) ? -1 : 1;
}

static bool begins_a_piece(const struct piece_member *members, size_t i)
{
    return !i || members[i].from != members[i - 1].from || members[i].to != members[i - 1].to;
}

/* The members are those of one former cluster. One that has lost its oldest record has split too, into a
 * single piece with another id. */
static void describe_split(change_array *changes, struct forest *forest, const struct piece_member *members,
                           size_t count, bool names_all)
{
    bool is_whole = members[0].to == members[count - 1].to && members[0].record == members[0].from;
    if (is_whole && !names_all)
        return;
    u32_array pieces = {0};
    for (size_t i = 0; i < count; i++) {
        if (begins_a_piece(members, i))
            array_push(&pieces, members[i].record);
        changes_add(changes, forest,
                    (struct change){CHANGE_MEMBER, members[i].record, pieces.items[pieces.count - 1]});
    }
    sort_u32(pieces.items, pieces.count);
    for (size_t i = 0; i < pieces.count && !is_whole; i++)
        changes_add(changes, forest, (struct change){CHANGE_SPLIT, pieces.items[i], members[0].from});
    array_free(&pieces);
}

/* Marks, at its oldest record, each former cluster of which some member's cluster has another id now. A new
 * model leaves most clusters as they were, and those need not be sorted. */
static void mark_changed(struct forest *forest, const former_member_array *members, bool marks_all)
{
    for (size_t i = 0; i < members->count; i++)
        if (marks_all || forest_oldest(forest, members->items[i].record) != members->items[i].cluster)
            forest_flags(forest, members->items[i].cluster)->is_marked = true;
}

void changes_describe(change_array *changes, struct forest *forest, const former_member_array *members,
                      bool names_all)
{
    mark_changed(forest, members, names_all);
    ARRAY(struct piece_member) changed = {0};
    for (size_t i = 0; i < members->count; i++) {
        struct former_member member = members->items[i];
        if (forest_flags(forest, member.cluster)->is_marked)
            array_push(&changed, {member.cluster, forest_oldest(forest, member.record), member.record,
                                  ages_of(&forest->ages, member.record)});
    }
    array_sort(&changed, by_piece);
    for (size_t first = 0, end = 0; first < changed.count; first = end) {
        while (end < changed.count && changed.items[end].from == changed.items[first].from)
            end++;
        forest_flags(forest, changed.items[first].from)->is_marked = false;
        describe_split(changes, forest, changed.items + first, end - first, names_all);
    }
    for (size_t i = 0; i < changed.count; i++)
        if (begins_a_piece(changed.items, i) && changed.items[i].record != changed.items[i].to)
            changes_add(changes, forest,
                        (struct change){CHANGE_MERGED, changed.items[i].record, changed.items[i].to});
    array_free(&changed);
}
