/* Numbers distinct strings from 0, in order of arrival. A zeroed dictionary is empty. */
#pragma once

#include "common/containers/hash.h"
#include "common/containers/tag_table.h"
#include "common/containers/text_pool.h"

#define DICTIONARY_ABSENT UINT32_MAX

struct dictionary {
    struct tag_table table;
    struct text_pool entries; /* read the strings back from here */
};

/* The string's number, which equals the earlier dictionary_count() if it is new. `hash` is its hash_bytes().
 */
uint32_t dictionary_add_hashed(struct dictionary *dictionary, const char *text, size_t length, uint64_t hash);
/* The string's number, or DICTIONARY_ABSENT. */
uint32_t dictionary_find_hashed(const struct dictionary *dictionary, const char *text, size_t length,
                                uint64_t hash);
/* Empties it, in a time that follows its content and not the most that it ever held. */
void dictionary_clear(struct dictionary *dictionary);
void dictionary_free(struct dictionary *dictionary);

static inline uint32_t dictionary_add(struct dictionary *dictionary, const char *text, size_t length)
{
    return dictionary_add_hashed(dictionary, text, length, hash_bytes(text, length));
}

static inline uint32_t dictionary_find(const struct dictionary *dictionary, const char *text, size_t length)
{
    return dictionary_find_hashed(dictionary, text, length, hash_bytes(text, length));
}

static inline uint32_t dictionary_count(const struct dictionary *dictionary)
{
    return text_pool_count(&dictionary->entries);
}

/* Starts the cache miss that adding this hash would otherwise wait for. */
static inline void dictionary_prefetch(const struct dictionary *dictionary, uint64_t hash)
{
    if (dictionary->table.slots)
        tag_table_prefetch(&dictionary->table, (uint32_t)(hash >> 32));
}

/* The number of the string that most likely has this hash, or DICTIONARY_ABSENT. It reads only the slot, so a
 * caller can start fetching what the string's number leads to. */
static inline uint32_t dictionary_guess(const struct dictionary *dictionary, uint64_t hash)
{
    const struct tag_table *table = &dictionary->table;
    uint32_t tag = (uint32_t)(hash >> 32);
    return table->slots ? tag_table_seek(table, tag_table_home(table, tag), tag)->value - 1
                        : DICTIONARY_ABSENT;
}
