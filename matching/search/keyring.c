#include "matching/search/keyring.h"

#define STEM 4 /* letters */
#define TELLING_FACTS 3
#define FEW_KEYS 2
#define SPARING_FROM (1u << 18) /* records */

/* Keeps the kinds of key apart. */
enum salt {
    SALT_VALUE = 1,
    SALT_WORD,
    SALT_BEGINNING,
    SALT_END,
    SALT_PAIR,
    SALT_WHOLE,
    SALT_DECISIVE,
};

/* A record's keys seldom repeat, so they are searched only where the filter says that one may. */
static void add_key(struct keyring *keyring, uint32_t key)
{
    u32_array *keys = keyring->keys;
    uint64_t *word = &keyring->filter[key / 64 % COUNT_OF(keyring->filter)], bit = (uint64_t)1 << key % 64;
    for (size_t i = *word & bit ? keyring->first : keys->count; i < keys->count; i++)
        if (keys->items[i] == key)
            return;
    *word |= bit;
    array_push(keys, key);
}

static void add(struct keyring *keyring, enum salt salt, uint64_t hash)
{
    add_key(keyring, (uint32_t)mix_u64(hash + salt));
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

bool keyring_spares_weak_keys(const struct keyring *keyring)
{
    if (keyring->record < SPARING_FROM || keyring->record == NO_RECORD)
        return false;
    const struct fact_type *types[TELLING_FACTS] = {0}; /* two lines of a street count once */
    for (uint32_t fact = 0; fact < facts_count(keyring->facts) && !types[TELLING_FACTS - 1]; fact++) {
        if (!keyring->cells[fact].length || !fact_has(keyring->facts, fact, FACT_CONTACT | FACT_PROVES))
            continue;
        const struct fact_type **place = types;
        while (*place && *place != facts_type(keyring->facts, fact))
            place++;
        *place = facts_type(keyring->facts, fact);
    }
    return types[TELLING_FACTS - 1];
}

/* The search by terms cannot be trusted to find equal records, since it reads the occasion's columns too. */
static void add_whole_record(struct keyring *keyring)
{
    uint64_t sum = 0;
    for (uint32_t fact = 0; fact < facts_count(keyring->facts); fact++)
        sum += key_part(keyring->cells[fact]);
    if (sum)
        add(keyring, SALT_WHOLE, sum);
}

void keyring_fill(struct keyring *keyring)
{
    keyring->first = keyring->keys->count;
    for (uint32_t number = 0; number < facts_count(keyring->facts); number++) {
        const struct fact *fact = &keyring->facts->list.items[number];
        struct cell cell = keyring->cells[number];
        if (fact->traits & FACT_DECIDES && cell.length)
            add_key(keyring, key_of_decisive(number, cell));
        if (fact->type->add_keys && (fact->type->compare_records ? !fact->is_follower : cell.length > 0))
            fact->type->add_keys(keyring, number);
    }
    if (keyring->keys->count - keyring->first < FEW_KEYS && keyring->record != NO_RECORD)
        add_whole_record(keyring);
}
