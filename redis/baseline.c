#include "redis/baseline.h"

#include "redis/writes.h"

#define FIELDS_PER_COMMAND (1 << 16)

static int refuse(enum key key, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the state is damaged: its %s cannot be read; restore it from a backup", key_name(key));
}

static int load_member(void *context, const char *field, const char *value, struct error *error)
{
    struct baseline *baseline = context;
    uint64_t age, cluster;
    if (!text_to_u64(field, &age) || !text_to_u64(value, &cluster) || cluster >= age)
        return refuse(KEY_BASELINE, error);
    if (age < baseline->clusters.count) /* a run may have ended meanwhile */
        baseline->clusters.items[age] = (uint32_t)cluster;
    return 0;
}

static int load_departure(void *context, const char *id, const char *value, struct error *error)
{
    struct baseline *baseline = context;
    uint64_t age;
    if (!text_to_u64(value, &age))
        return refuse(KEY_DEPARTED, error);
    if (age < baseline->clusters.count &&
        dictionary_add(&baseline->departed, id, strlen(id)) == baseline->departed_ages.count)
        array_push(&baseline->departed_ages, (uint32_t)age);
    return 0;
}

int baseline_load(struct store *store, const struct state *state, struct baseline *baseline,
                  struct error *error)
{
    if (state->baseline_records > state->records)
        return refuse(KEY_BASELINE, error);
    for (uint32_t age = 0; age < state->baseline_records; age++)
        array_push(&baseline->clusters, age);
    return store_hash_each(store, KEY_BASELINE, load_member, baseline, error)
               ? -1
               : store_hash_each(store, KEY_DEPARTED, load_departure, baseline, error);
}

void baseline_free(struct baseline *baseline)
{
    array_free(&baseline->clusters);
    dictionary_free(&baseline->departed);
    array_free(&baseline->departed_ages);
}

void baseline_write_departure(struct buffer *writes, const struct state *state, const char *id, uint32_t age)
{
    if (age < state->baseline_records && !state->baseline_last_id)
        write_number_field(writes, KEY_DEPARTED, id, age);
}

static int read_age(void *ages, size_t index, const char *value, size_t length, struct error *error)
{
    (void)length;
    uint64_t age;
    if (value && !text_to_u64(value, &age))
        return refuse(KEY_DEPARTED, error);
    if (value)
        ((uint32_t *)ages)[index] = (uint32_t)age;
    return 0;
}

struct erasure {
    const struct text_list *ids;
    struct buffer *writes;
};

/* A record that has a field in KEY_BASELINE was in a cluster that another record named. */
static int erase_if_member(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)length, (void)error;
    const struct erasure *erasure = context;
    if (value)
        write_add_text(write_begin(erasure->writes, WRITE_HDEL, KEY_DEPARTED), erasure->ids->items[index]);
    return 0;
}

int baseline_write_erasures(struct store *store, const struct text_list *ids, uint32_t *ages,
                            struct buffer *writes, struct error *error)
{
    if (store_hash_get_many(store, KEY_DEPARTED, (const char *const *)ids->items, ids->count, read_age, ages,
                            error))
        return -1;
    struct text_list fields = {0};
    for (size_t i = 0; i < ids->count; i++)
        array_push(&fields, memory_format("%u", ages[i]));
    int result = store_hash_get_many(store, KEY_BASELINE, (const char *const *)fields.items, fields.count,
                                     erase_if_member, &(struct erasure){ids, writes}, error);
    text_list_free(&fields);
    return result;
}

/* WRITE_HSET for the records that have joined another's cluster, or WRITE_HDEL for those that have left one.
 */
static void write_differences(struct buffer *writes, enum write_verb verb, const u32_array *former,
                              const u32_array *clusters)
{
    struct write write = {0};
    for (uint32_t age = 0, written = 0; age < clusters->count; age++) {
        uint32_t cluster = clusters->items[age];
        if (cluster == (age < former->count ? former->items[age] : age) ||
            (cluster == age) != (verb == WRITE_HDEL))
            continue;
        if (written++ % FIELDS_PER_COMMAND == 0)
            write = write_begin(writes, verb, KEY_BASELINE);
        write_add_number(write, age);
        if (verb == WRITE_HSET)
            write_add_number(write, cluster);
    }
}

void baseline_write(struct buffer *writes, const struct state *state, const struct baseline *former,
                    const u32_array *clusters, uint64_t rules)
{
    write_differences(writes, WRITE_HSET, &former->clusters, clusters);
    write_differences(writes, WRITE_HDEL, &former->clusters, clusters);
    write_begin(writes, WRITE_DEL, KEY_DEPARTED);
    if (former->departed_ages.count) { /* their ids must leave the disk too, so this counts as a batch */
        write_number_field(writes, KEY_META, "batch", state->batch + 1);
        write_number_field(writes, KEY_META, REMOVED_IN_FIELD, state->batch + 1);
    }
    if (state->has_stable_ids) {
        write_begin(writes, WRITE_DEL, KEY_CHANGED_IDS);
        write_number_field(writes, KEY_META, BASELINE_LAST_ID_FIELD, state->last_id);
    }
    write_number_field(writes, KEY_META, "baseline_records", clusters->count);
    write_number_field(writes, KEY_META, "baseline_rules", rules);
}
