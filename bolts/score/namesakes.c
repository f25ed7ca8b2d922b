#include "bolts/score/namesakes.h"

void namesakes_free(struct namesakes *namesakes)
{
    tag_table_free(&namesakes->newest);
    array_free(&namesakes->chain);
}

/* The slot of the record's value, which is empty if the value is new; NULL if the record has no value. */
static struct tag_slot *locate(struct namesakes *namesakes, const struct roster *roster, uint32_t record)
{
    struct cell cell = roster_cell(roster, record, namesakes->column);
    if (!cell.length)
        return NULL;
    struct tag_table *newest = &namesakes->newest;
    uint32_t tag = (uint32_t)cell_hash(cell);
    tag_table_reserve(newest, 1);
    struct tag_slot *slot = tag_table_seek(newest, tag_table_home(newest, tag), tag);
    while (slot->value &&
           !(slot->value > 1 && cells_equal(cell, roster_cell(roster, slot->value - 2, namesakes->column))))
        slot = tag_table_seek(newest, tag_table_after(newest, slot), tag);
    return slot;
}

uint32_t namesakes_find(struct namesakes *namesakes, const struct roster *roster, uint32_t record)
{
    if (record < namesakes->chain.count)
        return namesakes->chain.items[record].before;
    const struct tag_slot *slot = locate(namesakes, roster, record);
    return slot && slot->value ? slot->value - 2 : NAMESAKE_NONE;
}

void namesakes_add(struct namesakes *namesakes, const struct roster *roster, uint32_t record)
{
    struct namesake added = {NAMESAKE_NONE, NAMESAKE_NONE};
    struct tag_slot *slot = locate(namesakes, roster, record);
    if (slot && slot->value) {
        added.before = slot->value - 2;
        namesakes->chain.items[added.before].after = record;
        slot->value = record + 2;
    } else if (slot) {
        uint32_t tag = (uint32_t)cell_hash(roster_cell(roster, record, namesakes->column));
        tag_table_fill(&namesakes->newest, slot, tag, record + 2);
    }
    array_push(&namesakes->chain, added);
}

struct namesake namesakes_delete(struct namesakes *namesakes, const struct roster *roster, uint32_t record)
{
    struct namesake *chain = namesakes->chain.items, around = chain[record];
    struct tag_slot *slot = locate(namesakes, roster, record);
    if (around.before != NAMESAKE_NONE)
        chain[around.before].after = around.after;
    if (around.after != NAMESAKE_NONE)
        chain[around.after].before = around.before;
    else if (slot)
        slot->value = around.before == NAMESAKE_NONE ? 1 : around.before + 2;
    chain[record] = (struct namesake){NAMESAKE_NONE, NAMESAKE_NONE};
    return around;
}
