#include "server/directory.h"

#include "common/text/terms.h"
#include "redis/rows.h"

void directory_free(struct directory *directory)
{
    id_table_free(&directory->ids);
    text_pool_free(&directory->words);
    array_free(&directory->is_dead);
}

static void mark_dead(struct directory *directory, uint32_t record)
{
    directory->noticed_dead += !directory->is_dead.items[record];
    directory->is_dead.items[record] = true;
    memset((char *)text_pool_get(&directory->words, record), ' ',
           text_pool_length(&directory->words, record));
}

struct extension {
    struct directory *directory;
    const struct schema *schema;
    struct buffer words;
};

static int add_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct extension *extension = context;
    struct directory *directory = extension->directory;
    struct buffer *words = &extension->words;
    words->size = 0;
    terms_append(words, record->id, strlen(record->id));
    for (size_t field = 0; field < extension->schema->names.count; field++)
        if (field != extension->schema->truth)
            terms_append(words, record->fields[field], strlen(record->fields[field]));
    text_pool_add(&directory->words, buffer_text(words), words->size);
    array_push(&directory->is_dead, false);
    if (!*record->id) {
        mark_dead(directory, record->number);
        return 0;
    }
    struct id_holder *holder = id_table_holder(&directory->ids, record->id);
    if (holder->record != ID_VACANT)
        mark_dead(directory, holder->record);
    holder->record = record->number;
    return 0;
}

int directory_extend(struct directory *directory, struct store *store, const struct state *state,
                     struct error *error)
{
    size_t known = directory->is_dead.count;
    if (known >= state->records)
        return 0;
    struct extension extension = {directory, &state->schema, {0}};
    int result =
        rows_each_record(store, &state->schema, known, state->records - known, add_record, &extension, error);
    buffer_free(&extension.words);
    return result;
}

static int check_row(void *directory, size_t index, const char *value, size_t length, struct error *error)
{
    (void)value, (void)error;
    if (!length)
        mark_dead(directory, (uint32_t)index);
    return 0;
}

int directory_sweep(struct directory *directory, struct store *store, const struct state *state,
                    struct error *error)
{
    if (state->dead > directory->swept_dead + directory->noticed_dead &&
        store_list_each(store, KEY_RECORDS, 0, directory->is_dead.count, check_row, directory, error))
        return -1;
    directory->swept_dead = state->dead;
    directory->noticed_dead = 0;
    return 0;
}

uint32_t directory_find(const struct directory *directory, const char *id)
{
    uint32_t number = dictionary_find(&directory->ids.ids, id, strlen(id));
    return number == DICTIONARY_ABSENT ? NO_RECORD : directory->ids.holders.items[number].record;
}

uint32_t directory_search(const struct directory *directory, const struct text_list *words, uint32_t first)
{
    for (uint32_t record = first; record < directory->is_dead.count; record++) {
        const char *text = text_pool_get(&directory->words, record);
        size_t found = 0;
        while (found < words->count && strstr(text, words->items[found]))
            found++;
        if (found == words->count)
            return record;
    }
    return NO_RECORD;
}
