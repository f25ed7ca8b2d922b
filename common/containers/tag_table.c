#include "common/containers/tag_table.h"

#include <unistd.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/containers/array.h"

/* A table of so many slots grows by a quarter at a time, in whole huge pages. A smaller one grows by half,
 * and a tiny one doubles. */
#define TINY 4096
#define PAGE_SLOTS ((size_t)1 << 18)
#define LARGE (4 * PAGE_SLOTS)

static void place(struct tag_table *table, struct tag_slot entry)
{
    struct tag_slot *slot = tag_table_home(table, entry.tag);
    while (slot->value)
        slot = tag_table_after(table, slot);
    *slot = entry;
}

/* Growing moves each entry's home slot further along, so going from the back we can move the entries within
 * the one array. The few near its ends would land on entries that have not moved yet, and are put back last.
 */
static void spread(struct tag_table *table, uint32_t old_capacity)
{
    ARRAY(struct tag_slot) waiting = {0};
    struct tag_slot *end = table->slots + table->capacity;
    for (struct tag_slot *old = table->slots + old_capacity; old != table->slots;) {
        struct tag_slot entry = *--old;
        if (!entry.value)
            continue;
        *old = (struct tag_slot){0};
        struct tag_slot *slot = tag_table_home(table, entry.tag);
        while (slot >= old && slot < end && slot->value)
            slot++;
        if (slot >= old && slot < end)
            *slot = entry;
        else
            array_push(&waiting, entry);
    }
    for (size_t i = 0; i < waiting.count; i++)
        place(table, waiting.items[i]);
    array_free(&waiting);
}

void tag_table_grow(struct tag_table *table, size_t more)
{
    size_t capacity = max_size(table->capacity, 64);
    while ((table->count + more) * 4 >= capacity * 3)
        capacity += capacity < TINY    ? capacity
                    : capacity < LARGE ? capacity / 2
                                       : capacity / 4 / PAGE_SLOTS * PAGE_SLOTS;
    if (capacity > UINT32_MAX) {
        log_error("an index has outgrown its %u keys; split the input", table->count);
        _exit(STATUS_FAILED);
    }
    uint32_t old_capacity = table->capacity;
    table->slots = region_grow_zeroed(table->slots, old_capacity * sizeof *table->slots,
                                      capacity * sizeof *table->slots);
    table->capacity = (uint32_t)capacity;
    spread(table, old_capacity);
}

void tag_table_free(struct tag_table *table)
{
    region_free(table->slots, (size_t)table->capacity * sizeof *table->slots);
    *table = (struct tag_table){0};
}

void tag_table_remove(struct tag_table *table, struct tag_slot *slot)
{
    /* A search stops at an empty slot, so each later key of the run that would be cut off moves into the gap.
     */
    for (struct tag_slot *next = tag_table_after(table, slot); next->value;
         next = tag_table_after(table, next)) {
        const struct tag_slot *home = tag_table_home(table, next->tag);
        if (slot < next ? home <= slot || home > next : home <= slot && home > next) {
            *slot = *next;
            slot = next;
        }
    }
    *slot = (struct tag_slot){0};
    table->count--;
}
