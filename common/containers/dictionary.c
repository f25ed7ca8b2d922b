#include "common/containers/dictionary.h"

#define FEW_SLOTS 256

static inline uint64_t bytes_at(const char *text, size_t size)
{
    uint64_t bytes = 0;
    memcpy(&bytes, text, size);
    return bytes;
}

/* Most strings are a few bytes, for which this beats a call to memcmp. */
static inline bool differ(const char *a, const char *b, size_t length)
{
    if (length > 2 * sizeof(uint64_t))
        return memcmp(a, b, length) != 0;
    if (length >= sizeof(uint64_t))
        return (bytes_at(a, 8) ^ bytes_at(b, 8)) |
               (bytes_at(a + length - 8, 8) ^ bytes_at(b + length - 8, 8));
    if (length >= sizeof(uint32_t))
        return (bytes_at(a, 4) ^ bytes_at(b, 4)) |
               (bytes_at(a + length - 4, 4) ^ bytes_at(b + length - 4, 4));
    return length && ((a[0] ^ b[0]) | (a[length / 2] ^ b[length / 2]) | (a[length - 1] ^ b[length - 1]));
}

static inline struct tag_slot *locate(const struct dictionary *dictionary, const char *text, size_t length,
                                      uint32_t tag)
{
    const struct tag_table *table = &dictionary->table;
    struct tag_slot *slot = tag_table_seek(table, tag_table_home(table, tag), tag);
    while (slot->value && (text_pool_length(&dictionary->entries, slot->value - 1) != length ||
                           differ(text_pool_get(&dictionary->entries, slot->value - 1), text, length)))
        slot = tag_table_seek(table, tag_table_after(table, slot), tag);
    return slot;
}

uint32_t dictionary_add_hashed(struct dictionary *dictionary, const char *text, size_t length, uint64_t hash)
{
    uint32_t tag = (uint32_t)(hash >> 32);
    tag_table_reserve(&dictionary->table, 1);
    struct tag_slot *slot = locate(dictionary, text, length, tag);
    if (!slot->value)
        tag_table_fill(&dictionary->table, slot, tag, text_pool_add(&dictionary->entries, text, length) + 1);
    return slot->value - 1;
}

uint32_t dictionary_find_hashed(const struct dictionary *dictionary, const char *text, size_t length,
                                uint64_t hash)
{
    if (!dictionary->table.slots)
        return DICTIONARY_ABSENT;
    uint32_t value = locate(dictionary, text, length, (uint32_t)(hash >> 32))->value;
    return value ? value - 1 : DICTIONARY_ABSENT;
}

void dictionary_clear(struct dictionary *dictionary)
{
    if (dictionary->table.capacity > FEW_SLOTS)
        tag_table_free(&dictionary->table);
    else if (dictionary->table.count)
        memset(dictionary->table.slots, 0, dictionary->table.capacity * sizeof *dictionary->table.slots);
    dictionary->table.count = 0;
    text_pool_clear(&dictionary->entries);
}

void dictionary_free(struct dictionary *dictionary)
{
    tag_table_free(&dictionary->table);
    text_pool_free(&dictionary->entries);
}
