#include "matching/search/keyring.h"

#define STEM 4 /* letters */

/* Keeps the kinds of key apart. */
enum salt {
    SALT_VALUE = 1,
    SALT_WORD,
    SALT_BEGINNING,
    SALT_END,
    SALT_PAIR,
    SALT_DECISIVE,
};

static void add(struct keyring *keyring, enum salt salt, uint64_t hash)
{
    array_push(keyring->keys, (uint32_t)mix_u64(hash + salt));
}

void keyring_add_value(struct keyring *keyring, struct cell value)
{
    add(keyring, SALT_VALUE, cell_hash(value));
}

void keyring_add_pair(struct keyring *keyring, uint64_t a, uint64_t b)
{
    if (a && b)
        add(keyring, SALT_PAIR, a + b);
}

void keyring_add_words(struct keyring *keyring, struct cell words, uint32_t most, bool with_stems)
{
    for (; words.length && most; most--) {
        struct cell word = cell_take_word(&words);
        add(keyring, SALT_WORD, cell_hash(word));
        if (with_stems && word.length > STEM) {
            add(keyring, SALT_BEGINNING, cell_hash(cell_beginning(word, STEM)));
            add(keyring, SALT_END, cell_hash(cell_end(word, STEM)));
        }
    }
}

void keyring_add_fact(struct keyring *keyring, uint32_t fact)
{
    keyring_add_value(keyring, keyring->cells[fact]);
}

uint32_t key_of_decisive(uint32_t fact, struct cell cell)
{
    return (uint32_t)mix_u64(cell_hash(cell) + SALT_DECISIVE + fact);
}

void keyring_fill(struct keyring *keyring)
{
    u32_array *keys = keyring->keys;
    size_t first = keys->count;
    for (uint32_t number = 0; number < facts_count(keyring->facts); number++) {
        const struct fact *fact = &keyring->facts->list.items[number];
        struct cell cell = keyring->cells[number];
        if (fact->traits & FACT_DECIDES && cell.length)
            array_push(keys, key_of_decisive(number, cell));
        if (fact->type->add_keys && (fact->type->compare_records ? !fact->is_follower : cell.length > 0))
            fact->type->add_keys(keyring, number);
    }
    if (keys->count == first)
        return;
    sort_u32(keys->items + first, keys->count - first);
    keys->count = first + unique_u32(keys->items + first, keys->count - first);
}
