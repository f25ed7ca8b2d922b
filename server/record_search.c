#include "server/record_search.h"

#include "redis/rows.h"

void record_search_free(struct record_search *search)
{
    id_table_free(&search->ids);
    text_pool_free(&search->words);
    array_free(&search->is_dead);
}

static void mark_dead(struct record_search *search, uint32_t record)
{
    search->noticed_dead += !search->is_dead.items[record];
    search->is_dead.items[record] = true;
    memset((char *)text_pool_get(&search->words, record), ' ', text_pool_length(&search->words, record));
}

struct extension {
    struct record_search *search;
    const struct schema *schema;
    struct buffer words;
};

static int add_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct extension *extension = context;
    struct record_search *search = extension->search;
    struct buffer *words = &extension->words;
    words->size = 0;
    search_words_append(words, record->id);
    for (size_t field = 0; field < extension->schema->names.count; field++)
        if (field != extension->schema->truth)
            search_words_append(words, record->fields[field]);
    text_pool_add(&search->words, buffer_text(words), words->size);
    array_push(&search->is_dead, false);
    if (!*record->id) {
        mark_dead(search, record->number);
        return 0;
    }
    struct id_holder *holder = id_table_holder(&search->ids, record->id);
    if (holder->record != ID_VACANT)
        mark_dead(search, holder->record);
    holder->record = record->number;
    return 0;
}

int record_search_extend(struct record_search *search, struct store *store, const struct state *state,
                         struct error *error)
{
    size_t known = search->is_dead.count;
    if (known >= state->records)
        return 0;
    struct extension extension = {search, &state->schema, {0}};
    int result =
        rows_each_record(store, &state->schema, known, state->records - known, add_record, &extension, error);
    buffer_free(&extension.words);
    return result;
}

static int check_row(void *search, size_t index, const char *value, size_t length, struct error *error)
{
    (void)value, (void)error;
    if (!length)
        mark_dead(search, (uint32_t)index);
    return 0;
}

int record_search_sweep(struct record_search *search, struct store *store, const struct state *state,
                        struct error *error)
{
    if (state->dead > search->swept_dead + search->noticed_dead &&
        store_list_each(store, KEY_RECORDS, 0, search->is_dead.count, check_row, search, error))
        return -1;
    search->swept_dead = state->dead;
    search->noticed_dead = 0;
    return 0;
}

uint32_t record_search_find(const struct record_search *search, const char *id)
{
    uint32_t number = dictionary_find(&search->ids.ids, id, strlen(id));
    return number == DICTIONARY_ABSENT ? NO_RECORD : search->ids.holders.items[number].record;
}

uint32_t record_search_next(const struct record_search *search, const struct search_query *query,
                            bool forgives, uint32_t first)
{
    for (uint32_t record = first; query->words.count && record < search->is_dead.count; record++)
        if (search_query_fits(query, text_pool_get(&search->words, record), forgives))
            return record;
    return NO_RECORD;
}
