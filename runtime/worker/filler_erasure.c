#include "runtime/worker/filler_erasure.h"

#include "common/base/numbers.h"
#include "matching/profile/profile.h"
#include "redis/rows.h"

#define RECORDS_AT_A_TIME 4096

/* One hash of the model, for which no record has been found yet. */
struct filler {
    uint32_t field, hash;
    json_t *list; /* the model's "filler_hashes" that has it */
};

struct search {
    ARRAY(struct filler) unheld; /* those of one field follow each other */
    u32_array *holders;
    struct buffer folded;
};

static void list_fillers(const json_t *model, const struct schema *schema, struct search *search)
{
    const json_t *roles = json_object_get(model, "roles");
    for (size_t i = 0; i < json_array_size(roles); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(roles, i), "name"));
        json_t *list = json_object_get(json_array_get(roles, i), "filler_hashes");
        uint32_t field = name ? schema_find(schema, name) : SCHEMA_NONE;
        for (size_t at = 0; field != SCHEMA_NONE && at < json_array_size(list); at++)
            array_push(&search->unheld,
                       {field, (uint32_t)json_integer_value(json_array_get(list, at)), list});
    }
}

static int strike_held(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct search *search = context;
    size_t left = 0;
    uint32_t field = SCHEMA_NONE, hash = 0;
    for (size_t i = 0; i < search->unheld.count; i++) {
        struct filler filler = search->unheld.items[i];
        const char *value = record->fields[filler.field];
        if (*value && filler.field != field)
            hash = filler_hash(cell_fold(&search->folded, value, strlen(value)));
        field = filler.field;
        if (!*value || hash != filler.hash)
            search->unheld.items[left++] = filler;
    }
    if (left < search->unheld.count)
        array_push(search->holders, record->number);
    search->unheld.count = left;
    return 0;
}

/* From the newest record back, since the newest holder is the last to expire. */
static int find_holders(struct store *store, const struct schema *schema, struct search *search,
                        struct error *error)
{
    u32_array known = *search->holders;
    *search->holders = (u32_array){0};
    uint64_t end = 0;
    bool failed = rows_pick_records(store, schema, &known, strike_held, search, error) ||
                  store_hash_get_number(store, KEY_META, "records", &end, error);
    array_free(&known);
    while (!failed && end && search->unheld.count) {
        size_t count = min_size(end, RECORDS_AT_A_TIME);
        end -= count;
        failed = rows_each_record(store, schema, end, count, strike_held, search, error);
    }
    return failed ? -1 : 0;
}

static void write_without(json_t *model, const struct search *search, struct buffer *writes)
{
    for (size_t i = 0; i < search->unheld.count; i++) {
        struct filler filler = search->unheld.items[i];
        for (size_t at = json_array_size(filler.list); at--;)
            if (json_integer_value(json_array_get(filler.list, at)) == filler.hash)
                json_array_remove(filler.list, at);
    }
    char *text = json_dumps(model, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    write_field(writes, KEY_MODEL, MODEL_FIELD, text);
    free(text);
}

int filler_erasure_write(struct store *store, const struct schema *schema, u32_array *holders,
                         struct buffer *writes, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(store, KEY_MODEL, MODEL_FIELD, &text, error);
    json_t *model = json_loads(buffer_text(&text), 0, NULL);
    struct search search = {.holders = holders};
    if (!json_is_true(json_object_get(model, "fixed")))
        list_fillers(model, schema, &search);
    if (!result && search.unheld.count)
        result = find_holders(store, schema, &search, error);
    if (!result && search.unheld.count)
        write_without(model, &search, writes);
    array_free(&search.unheld);
    buffer_free(&search.folded);
    json_decref(model);
    buffer_free(&text);
    return result;
}
