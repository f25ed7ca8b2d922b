#include "runtime/worker/hash_erasure.h"

#include "common/base/json_members.h"
#include "matching/model/json.h"
#include "matching/records/normalizer.h"
#include "redis/rows.h"

#define RECORDS_AT_A_TIME 4096

struct search {
    struct model model;
    struct normalizer normalizer;
    u64_array hashes; /* the model's, ascending, each below its place */
    bool *are_held;   /* for each of them */
    size_t unheld_count;
    u32_array *holders;
    struct buffer folded;
};

/* A filler's place is its column. Those of the large entities follow. */
static uint32_t place_of_entity(size_t entity)
{
    return RECORD_MOST_FIELDS + (uint32_t)entity;
}

static uint64_t key_of(uint32_t place, uint32_t hash)
{
    return (uint64_t)place << 32 | hash;
}

static void list_hashes(struct search *search)
{
    const struct profile *profile = &search->model.profile;
    const u32_array *tags = &search->model.large_entities.tags;
    u64_array *hashes = &search->hashes;
    for (uint32_t column = 0; column < profile->column_count; column++)
        for (size_t i = 0; i < profile->columns[column].fillers.count; i++)
            array_push(hashes, key_of(column, profile->columns[column].fillers.items[i]));
    for (size_t i = 0; i < tags->count; i++)
        if (tags->items[i])
            array_push(hashes,
                       key_of(place_of_entity(i / facts_count(&search->model.facts)), tags->items[i]));
    sort_u64(hashes->items, hashes->count);
    search->unheld_count = hashes->count = unique_u64(hashes->items, hashes->count);
    search->are_held = memory_zeroed(hashes->count + 1, sizeof *search->are_held);
}

/* NULL if the model has no such hash. */
static bool *find_is_held(const struct search *search, uint64_t key)
{
    size_t place = count_below_u64(search->hashes.items, search->hashes.count, key);
    return place < search->hashes.count && search->hashes.items[place] == key ? &search->are_held[place]
                                                                              : NULL;
}

static void mark_held(struct search *search, uint64_t key)
{
    bool *is_held = find_is_held(search, key);
    if (is_held && !*is_held) {
        *is_held = true;
        search->unheld_count--;
    }
}

static int mark_values(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct search *search = context;
    const struct model *model = &search->model;
    size_t unheld_before = search->unheld_count;
    const char *values[RECORD_MOST_FIELDS];
    for (uint32_t column = 0; column < model->profile.column_count; column++) {
        const char *value = values[column] = record->fields[model->profile.schema->evidence.items[column]];
        if (*value && model->profile.columns[column].fillers.count)
            mark_held(search, key_of(column, filler_hash(cell_fold(&search->folded, value, strlen(value)))));
    }
    if (model->large_entities.tags.count) {
        uint32_t tags[MOST_FACTS];
        large_entity_tags(&model->facts, normalizer_read(&search->normalizer, values), tags);
        uint32_t entity = large_entities_look_up(&model->large_entities, &model->facts, tags);
        for (uint32_t fact = 0; entity != NO_LARGE_ENTITY && fact < facts_count(&model->facts); fact++)
            mark_held(search, key_of(place_of_entity(entity), tags[fact]));
    }
    if (search->unheld_count < unheld_before)
        array_push(search->holders, record->number);
    return 0;
}

/* From the newest record back, since the newest holder is the last to expire. */
static int find_holders(struct store *store, struct search *search, struct error *error)
{
    const struct model *model = &search->model;
    const struct schema *schema = model->profile.schema;
    normalizer_open(&search->normalizer, &model->profile, &model->facts, &model->words);
    u32_array known = *search->holders;
    *search->holders = (u32_array){0};
    uint64_t end = 0;
    bool failed = rows_pick_records(store, schema, &known, mark_values, search, error) ||
                  store_hash_get_number(store, KEY_META, "records", &end, error);
    array_free(&known);
    while (!failed && end && search->unheld_count) {
        size_t count = min_size(end, RECORDS_AT_A_TIME);
        end -= count;
        failed = rows_each_record(store, schema, end, count, mark_values, search, error);
    }
    normalizer_close(&search->normalizer);
    return failed ? -1 : 0;
}

static bool is_unheld(const struct search *search, uint32_t place, const json_t *hash)
{
    const bool *is_held = find_is_held(search, key_of(place, (uint32_t)json_integer_value(hash)));
    return is_held && !*is_held;
}

/* It edits the text, which may be of an older format than the one that it would write. */
static void write_without(const char *stored, const struct search *search, struct buffer *writes)
{
    json_t *model = json_loads(stored, 0, NULL);
    const json_t *roles = json_object_get(model, "roles"),
                 *entities = json_object_get(model, "large_entities");
    for (size_t i = 0; i < json_array_size(roles); i++) {
        json_t *list = json_object_get(json_array_get(roles, i), "filler_hashes");
        uint32_t column = 0; /* the model has been read, so it is found */
        profile_find_column(&search->model.profile, text_in(json_array_get(roles, i), "name"), &column,
                            &(struct error){0});
        for (size_t at = json_array_size(list); at--;)
            if (is_unheld(search, column, json_array_get(list, at)))
                json_array_remove(list, at);
    }
    for (size_t i = 0; i < json_array_size(entities); i++) {
        json_t *tags = json_array_get(entities, i), *tag;
        const char *fact;
        void *next;
        json_object_foreach_safe(tags, next, fact, tag)
        {
            if (is_unheld(search, place_of_entity(i), tag))
                json_object_del(tags, fact);
        }
    }
    char *text = json_dumps(model, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    write_field(writes, KEY_MODEL, MODEL_FIELD, text);
    free(text);
    json_decref(model);
}

static int erase_from(const char *stored, struct store *store, struct search *search, struct buffer *writes,
                      struct error *error)
{
    if (model_read(&search->model, stored, MODEL_FROM_STATE, NULL, error))
        return error_wrap(error, "the state's model");
    if (!search->model.fixed)
        list_hashes(search);
    if (search->unheld_count && find_holders(store, search, error))
        return -1;
    if (search->unheld_count)
        write_without(stored, search, writes);
    return 0;
}

int hash_erasure_write(struct store *store, const struct schema *schema, u32_array *holders,
                       struct buffer *writes, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(store, KEY_MODEL, MODEL_FIELD, &text, error);
    if (!result && text.size) {
        struct search search = {.holders = holders};
        model_open(&search.model, schema);
        result = erase_from(buffer_text(&text), store, &search, writes, error);
        model_close(&search.model);
        array_free(&search.hashes);
        free(search.are_held);
        buffer_free(&search.folded);
    }
    buffer_free(&text);
    return result;
}
