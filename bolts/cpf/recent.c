#include "bolts/cpf/recent.h"

static void generation_free(struct generation *generation)
{
    dictionary_free(&generation->keys);
    array_free(&generation->holders);
    array_free(&generation->record_keys);
}

void recent_begin_batch(struct recent *recent, const struct batch_header *header)
{
    if (recent->older.last_batch <= header->committed) {
        generation_free(&recent->older);
        recent->older = recent->younger;
        recent->younger = (struct generation){0};
    }
    recent->younger.last_batch = header->number;
}

void recent_free(struct recent *recent)
{
    generation_free(&recent->younger);
    generation_free(&recent->older);
}

static uint32_t set_holder(struct generation *generation, const char *key, uint32_t holder)
{
    uint32_t number = dictionary_add(&generation->keys, key, strlen(key));
    if (number == generation->holders.count)
        array_push(&generation->holders, holder);
    generation->holders.items[number] = holder;
    return number;
}

void recent_set_holder(struct recent *recent, const char *key, uint32_t holder)
{
    set_holder(&recent->younger, key, holder);
}

void recent_add_record(struct recent *recent, uint32_t record, const char *key, uint32_t holder)
{
    struct generation *younger = &recent->younger;
    if (!younger->record_keys.count)
        younger->first_record = record;
    while (younger->first_record + younger->record_keys.count < record)
        array_push(&younger->record_keys, DICTIONARY_ABSENT);
    array_push(&younger->record_keys, set_holder(younger, key, holder));
}

static bool find_holder(const struct generation *generation, const char *key, uint32_t *holder)
{
    uint32_t number = dictionary_find(&generation->keys, key, strlen(key));
    if (number != DICTIONARY_ABSENT)
        *holder = generation->holders.items[number];
    return number != DICTIONARY_ABSENT;
}

void recent_find_holder(const struct recent *recent, const char *key, uint32_t *holder)
{
    if (!find_holder(&recent->younger, key, holder))
        find_holder(&recent->older, key, holder);
}

static const char *find_key(const struct generation *generation, uint32_t record)
{
    uint32_t place = record - generation->first_record;
    if (place >= generation->record_keys.count || generation->record_keys.items[place] == DICTIONARY_ABSENT)
        return NULL;
    return text_pool_get(&generation->keys.entries, generation->record_keys.items[place]);
}

const char *recent_find_key(const struct recent *recent, uint32_t record)
{
    const char *key = find_key(&recent->younger, record);
    return key ? key : find_key(&recent->older, record);
}
