#include "common/containers/block_lists.h"

#include <string.h>
#include <unistd.h>

#include "common/base/log.h"

/* `words` is a power of two. Returns a slot's value for the list. */
static uint32_t take_list(struct block_lists *lists, uint32_t words)
{
    uint32_t *vacant = &lists->vacant[floor_log2(words)], value = *vacant;
    if (value) {
        *vacant = *block_lists_at(lists, value);
        return value;
    }
    size_t place = lists->arena.count / BLOCK_LEAST_WORDS;
    if (place >= BLOCK_IS_LIST) {
        log_error("the inverted index has outgrown its 32 GB; split the input");
        _exit(STATUS_FAILED);
    }
    (void)array_extend(&lists->arena, words);
    return BLOCK_IS_LIST | (uint32_t)place;
}

static void give_list(struct block_lists *lists, uint32_t value, uint32_t words)
{
    uint32_t *vacant = &lists->vacant[floor_log2(words)];
    *block_lists_at(lists, value) = *vacant;
    *vacant = value;
}

uint32_t *block_lists_enlarge(struct block_lists *lists, struct tag_slot *slot)
{
    uint32_t old_value = slot->value;
    uint32_t old_words = old_value & BLOCK_IS_LIST ? *block_lists_at(lists, old_value) + 1 : 0;
    slot->value = take_list(lists, old_words ? 2 * old_words : BLOCK_LEAST_WORDS);
    uint32_t *list = block_lists_at(lists, slot->value);
    if (!old_words) {
        list[0] = 1;
        list[1] = old_value - 1;
        return list;
    }
    memcpy(list, block_lists_at(lists, old_value), old_words * sizeof *list);
    give_list(lists, old_value, old_words);
    return list;
}

void block_lists_remove(struct block_lists *lists, uint32_t key, uint32_t record)
{
    struct tag_slot *slot = block_lists_slot(lists, key);
    if (slot->value == record + 1) {
        tag_table_remove(&lists->keys, slot);
        return;
    }
    uint32_t *list = slot->value & BLOCK_IS_LIST ? block_lists_at(lists, slot->value) : NULL;
    size_t at = list ? count_below_u32(list + 1, list[0], record) : 0;
    if (!list || at == list[0] || list[1 + at] != record)
        return;
    memmove(list + 1 + at, list + 2 + at, (--list[0] - at) * sizeof *list);
    uint32_t words = list[0] + 1;
    if (words == 2) {
        uint32_t value = slot->value;
        slot->value = list[1] + 1;
        give_list(lists, value, BLOCK_LEAST_WORDS);
    } else if (!(words & (words - 1))) { /* a list's size follows from its count, so its upper half is free */
        give_list(lists, slot->value + words / BLOCK_LEAST_WORDS, words);
    }
}

void block_lists_free(struct block_lists *lists)
{
    tag_table_free(&lists->keys);
    array_free(&lists->arena);
}
