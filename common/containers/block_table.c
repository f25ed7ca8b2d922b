#include "common/containers/block_table.h"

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

static void give_list(struct block_table *table, uint32_t value, uint32_t words)
{
    uint32_t *vacant = &table->vacant[floor_log2(words)];
    *block_table_list(table, value) = *vacant;
    *vacant = value;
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
    memcpy(list, block_table_list(table, old_value), old_words * sizeof *list);
    give_list(table, old_value, old_words);
    return list;
}

void block_table_remove(struct block_table *table, uint32_t key, uint32_t record)
{
    struct tag_slot *slot = block_table_slot(table, key);
    if (slot->value == record + 1) {
        tag_table_remove(&table->keys, slot);
        return;
    }
    uint32_t *list = slot->value & BLOCK_IS_LIST ? block_table_list(table, slot->value) : NULL;
    size_t at = list ? count_below_u32(list + 1, list[0], record) : 0;
    if (!list || at == list[0] || list[1 + at] != record)
        return;
    memmove(list + 1 + at, list + 2 + at, (--list[0] - at) * sizeof *list);
    uint32_t words = list[0] + 1;
    if (words == 2) {
        uint32_t value = slot->value;
        slot->value = list[1] + 1;
        give_list(table, value, BLOCK_LEAST_WORDS);
    } else if (!(words & (words - 1))) { /* a list's size follows from its count, so its upper half is free */
        give_list(table, slot->value + words / BLOCK_LEAST_WORDS, words);
    }
}

void block_table_free(struct block_table *table)
{
    tag_table_free(&table->keys);
    array_free(&table->arena);
}
