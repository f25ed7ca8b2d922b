/* Which record holds each id, and with what content. A zeroed table is empty. */
#pragma once

#include "common/containers/dictionary.h"

#define ID_VACANT UINT32_MAX

struct id_holder {
    uint32_t record;  /* or ID_VACANT */
    uint32_t age;     /* see common/tuples/ages.h */
    uint64_t content; /* a hash of the record's fields */
};

struct id_table {
    struct dictionary ids;
    ARRAY(struct id_holder) holders;
};

/* Good until the next call. */
static inline struct id_holder *id_table_holder(struct id_table *table, const char *id)
{
    uint32_t number = dictionary_add(&table->ids, id, strlen(id));
    if (number == table->holders.count)
        array_push(&table->holders, {.record = ID_VACANT});
    return &table->holders.items[number];
}

/* The record that has the id, or ID_VACANT. */
static inline uint32_t id_table_record(const struct id_table *table, const char *id)
{
    uint32_t number = dictionary_find(&table->ids, id, strlen(id));
    return number == DICTIONARY_ABSENT ? ID_VACANT : table->holders.items[number].record;
}

static inline uint32_t id_table_place(const struct id_table *table, const struct id_holder *holder)
{
    return (uint32_t)(holder - table->holders.items);
}

static inline const char *id_table_id(const struct id_table *table, const struct id_holder *holder)
{
    return text_pool_get(&table->ids.entries, id_table_place(table, holder));
}

static inline void id_table_free(struct id_table *table)
{
    dictionary_free(&table->ids);
    array_free(&table->holders);
}
