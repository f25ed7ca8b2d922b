#include "bolts/blocking/block_table.h"

#include <string.h>
#include <unistd.h>

#include "common/base/log.h"

/* `words` is a power of two. Returns a slot's value for the list. */
static uint32_t take_list(struct block_table *table, uint32_t words)
{
    uint32_t *vacant = &table->vacant[floor_log2(words)], value = *vacant;
    if (value) {
        *vacant = *block_table_list(table, value);
        return value;
    }
    size_t place = table->arena.count / BLOCK_LEAST_WORDS;
    if (place >= BLOCK_IS_LIST) {
        log_error("the inverted index has outgrown its 32 GB; split the input");
        _exit(STATUS_FAILED);
    }
    (void)array_extend(&table->arena, words);
    return BLOCK_IS_LIST | (uint32_t)place;
}

uint32_t *block_table_enlarge(struct block_table *table, struct tag_slot *slot)
{
    uint32_t old_value = slot->value;
    uint32_t old_words = old_value & BLOCK_IS_LIST ? *block_table_list(table, old_value) + 1 : 0;
    slot->value = take_list(table, old_words ? 2 * old_words : BLOCK_LEAST_WORDS);
    uint32_t *list = block_table_list(table, slot->value);
    if (!old_words) {
        list[0] = 1;
        list[1] = old_value - 1;
        return list;
    }
    uint32_t *old_list = block_table_list(table, old_value), *vacant = &table->vacant[floor_log2(old_words)];
    memcpy(list, old_list, old_words * sizeof *list);
    old_list[0] = *vacant;
    *vacant = old_value;
    return list;
}

void block_table_free(struct block_table *table)
{
    tag_table_free(&table->keys);
    array_free(&table->arena);
}
