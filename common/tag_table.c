#include "common/tag_table.h"

#include <unistd.h>

#include "common/log.h"
#include "common/memory.h"

void tag_table_grow(struct tag_table *table, size_t more)
{
    size_t capacity = max_size(table->capacity, 64);
    while ((table->count + more) * 4 >= capacity * 3)
        capacity *= 2;
    if (capacity > UINT32_MAX) {
        log_error("an index has outgrown its %u keys; split the input", table->count);
        _exit(STATUS_FAILED);
    }
    struct tag_table grown = {region_zeroed(capacity * sizeof *grown.slots), (uint32_t)capacity,
                              table->count};
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (!table->slots[i].value)
            continue;
        struct tag_slot *slot = tag_table_home(&grown, table->slots[i].tag);
        while (slot->value)
            slot = tag_table_after(&grown, slot);
        *slot = table->slots[i];
    }
    tag_table_free(table);
    *table = grown;
}

void tag_table_free(struct tag_table *table)
{
    region_free(table->slots, (size_t)table->capacity * sizeof *table->slots);
    *table = (struct tag_table){0};
}
