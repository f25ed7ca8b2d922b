#include "redis/cluster_ids.h"

#include <inttypes.h>

#include "redis/ages.h"
#include "redis/clusters.h"
#include "redis/rows.h"

#define PREFIX "ent_"
#define IDS_PER_COMMAND (1 << 16)

/* Without printf, since the result files take several for each record. */
struct cluster_id_text cluster_id_format(uint64_t id)
{
    struct cluster_id_text formatted = {PREFIX};
    char *digit = formatted.text + strlen(PREFIX);
    for (uint64_t rest = id; rest >= 10; rest /= 10)
        digit++;
    do
        *digit-- = (char)('0' + id % 10);
    while (id /= 10);
    return formatted;
}

uint64_t cluster_id_parse(const char *text)
{
    uint64_t id;
    return !strncmp(text, PREFIX, strlen(PREFIX)) && text_to_u64(text + strlen(PREFIX), &id) &&
                   !strcmp(text, cluster_id_format(id).text)
               ? id
               : NO_CLUSTER_ID;
}

static int refuse_damaged(enum key key, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the state is damaged: its %s cannot be read; restore it from a backup", key_name(key));
}

/* The ids follow the ages of the clusters' oldest records, so an older cluster gets an older id. */
static int write_first_ids(struct store *store, uint64_t records, struct buffer *writes, struct error *error)
{
    u32_array oldest = {0};
    struct ages ages = {0};
    bool failed = clusters_load(store, records, &oldest, error) || ages_load(store, &ages, error);
    struct write write = {0};
    for (uint32_t record = 0; !failed && record < records; record++) {
        if (record % IDS_PER_COMMAND == 0)
            write = write_begin(writes, WRITE_RPUSH, KEY_CLUSTER_IDS);
        write_add_number(write, (uint64_t)ages_of(&ages, oldest.items[record]) + 1);
    }
    write_number_field(writes, KEY_META, LAST_ID_FIELD, records);
    array_free(&oldest);
    ages_free(&ages);
    return failed ? -1 : 0;
}

int cluster_ids_write_beginning(struct store *store, const struct state *state, bool rebuilds,
                                struct buffer *writes, struct error *error)
{
    if (!state->records || (state->has_stable_ids && !rebuilds))
        return 0;
    write_number_field(writes, KEY_META, PENDING_IDS_FIELD,
                       rebuilds || state->unbuilt ? PENDING_REBUILD : PENDING_ANNOUNCEMENT);
    return state->has_stable_ids ? 0 : write_first_ids(store, state->records, writes, error);
}

static int read_id(void *ids, size_t index, const char *value, size_t length, struct error *error)
{
    (void)index, (void)length;
    uint64_t id;
    if (!value || !text_to_u64(value, &id))
        return refuse_damaged(KEY_CLUSTER_IDS, error);
    array_push((u64_array *)ids, id);
    return 0;
}

int cluster_ids_load(struct store *store, uint64_t records, u64_array *ids, struct error *error)
{
    ids->count = 0;
    if (store_list_each(store, KEY_CLUSTER_IDS, 0, records, read_id, ids, error))
        return -1;
    return ids->count < records ? refuse_damaged(KEY_CLUSTER_IDS, error) : 0;
}

static int fetch_stable_ids(struct store *store, const u32_array *records, struct text_list *ids,
                            struct error *error)
{
    u64_array numbers = {0};
    int result =
        store_list_pick(store, KEY_CLUSTER_IDS, records->items, records->count, read_id, &numbers, error);
    for (size_t i = 0; i < numbers.count; i++)
        text_list_add(ids, cluster_id_format(numbers.items[i]).text);
    array_free(&numbers);
    return result;
}

static int add_record_id(void *ids, const struct record *record, struct error *error)
{
    (void)error;
    text_list_add(ids, record->id);
    return 0;
}

int cluster_ids_fetch(struct store *store, const struct state *state, const u32_array *records,
                      struct text_list *ids, struct error *error)
{
    if (state->has_stable_ids)
        return fetch_stable_ids(store, records, ids, error);
    u32_array oldest = {0};
    for (size_t i = 0; i < records->count; i++)
        array_push(&oldest, records->items[i]);
    bool failed = clusters_find_oldest(store, oldest.items, oldest.count, error) ||
                  rows_pick_records(store, &state->schema, &oldest, add_record_id, ids, error);
    array_free(&oldest);
    return failed ? -1 : 0;
}

int cluster_ids_follow(struct store *store, uint64_t *id, struct error *error)
{
    for (uint64_t successor;; *id = successor) {
        char field[24];
        snprintf(field, sizeof field, "%" PRIu64, *id);
        if (store_hash_get_number(store, KEY_MERGED_IDS, field, &successor, error))
            return -1;
        if (successor == NO_CLUSTER_ID)
            return 0;
        if (successor >= *id)
            return refuse_damaged(KEY_MERGED_IDS, error);
    }
}

void successions_write(struct buffer *writes, enum key key, struct succession succession)
{
    struct write write = write_begin(writes, WRITE_HSET, key);
    write_add_number(write, succession.id);
    write_add_number(write, succession.successor);
}

struct loading {
    enum key key;
    succession_array *successions;
};

static int read_succession(void *context, const char *field, const char *value, struct error *error)
{
    const struct loading *loading = context;
    struct succession succession;
    if (!text_to_u64(field, &succession.id) || !text_to_u64(value, &succession.successor) ||
        succession.successor > succession.id)
        return refuse_damaged(loading->key, error);
    array_push(loading->successions, succession);
    return 0;
}

static int by_id(const void *a, const void *b)
{
    const struct succession *x = a, *y = b;
    return (x->id > y->id) - (x->id < y->id);
}

int successions_load(struct store *store, enum key key, succession_array *successions, struct error *error)
{
    if (store_hash_each(store, key, read_succession, &(struct loading){key, successions}, error))
        return -1;
    array_sort(successions, by_id);
    /* A successor's own entry comes earlier, so it already leads to the end of the chain. */
    for (size_t i = 0; i < successions->count; i++) {
        struct succession *entry = &successions->items[i];
        const struct succession *next =
            bsearch(&(struct succession){.id = entry->successor}, successions->items, i, sizeof *next, by_id);
        if (next)
            entry->successor = next->successor;
    }
    return 0;
}
