#include "redis/state.h"

#include <inttypes.h>

#include "common/base/numbers.h"
#include "common/text/csv.h"
#include "common/tuples/record.h"
#include "common/tuples/topology_json.h"
#include "redis/writes.h"

static int refuse_damaged(const char *what, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "the state is damaged: its %s cannot be read; restore it from a backup", what);
}

static json_t *list_to_json(const struct text_list *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_string(list->items[i]));
    return array;
}

static bool list_from_json(const json_t *array, struct text_list *list)
{
    for (size_t i = 0; i < json_array_size(array) && json_is_string(json_array_get(array, i)); i++)
        text_list_add(list, json_string_value(json_array_get(array, i)));
    return json_is_array(array) && list->count == json_array_size(array);
}

json_t *schema_to_json(const struct schema *schema)
{
    json_t *evidence = json_array();
    for (size_t i = 0; i < schema->evidence.count; i++)
        json_array_append_new(evidence, json_string(schema->names.items[schema->evidence.items[i]]));
    return json_pack("{ss? sI so ss? so so}", "id", schema->id_name, "id_position",
                     (json_int_t)(schema->id_name ? schema->id_position : 0), "fields",
                     list_to_json(&schema->names), "truth",
                     schema->truth == SCHEMA_NONE ? NULL : schema->names.items[schema->truth], "evidence",
                     evidence, "missing", list_to_json(&schema->missing));
}

bool schema_from_json(const json_t *json, struct schema *schema)
{
    struct text_list evidence = {0};
    bool whole = list_from_json(json_object_get(json, "fields"), &schema->names) &&
                 list_from_json(json_object_get(json, "missing"), &schema->missing) &&
                 list_from_json(json_object_get(json, "evidence"), &evidence);
    for (uint32_t field = 0; field < schema->names.count; field++)
        if (text_list_has(&evidence, schema->names.items[field]))
            array_push(&schema->evidence, field);
    text_list_free(&evidence);

    const char *id = json_string_value(json_object_get(json, "id"));
    const char *truth = json_string_value(json_object_get(json, "truth"));
    schema->id_name = id ? memory_format("%s", id) : NULL;
    schema->id_position =
        id ? (uint32_t)json_integer_value(json_object_get(json, "id_position")) : SCHEMA_NONE;
    schema->truth = truth ? schema_find(schema, truth) : SCHEMA_NONE;
    return whole && schema->names.count <= RECORD_MOST_FIELDS;
}

static const char *const meta_fields[] = {"format",
                                          "batch",
                                          "records",
                                          "inputs",
                                          "unbuilt",
                                          "deletions",
                                          "run",
                                          "finished_run",
                                          "repeated",
                                          "kept_out",
                                          "late",
                                          "baseline_records",
                                          "baseline_rules",
                                          DEAD_FIELD,
                                          DROPPED_FIELD,
                                          SNAPSHOT_TOKEN_FIELD,
                                          SNAPSHOT_RECORDS_FIELD,
                                          LAST_ID_FIELD,
                                          BASELINE_LAST_ID_FIELD,
                                          PENDING_IDS_FIELD,
                                          "columns",
                                          "topology"};

static int read_meta_field(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    struct state *state = context;
    uint64_t *numbers[] = {&state->format,
                           &state->batch,
                           &state->records,
                           &state->inputs,
                           &state->unbuilt,
                           &state->deletions,
                           &state->run,
                           &state->finished_run,
                           &state->repeated,
                           &state->kept_out,
                           &state->late,
                           &state->baseline_records,
                           &state->baseline_rules,
                           &state->dead,
                           &state->dropped,
                           &state->snapshot_token,
                           &state->snapshot_records,
                           &state->last_id,
                           &state->baseline_last_id,
                           &state->pending_ids};
    bool readable;
    if (index < COUNT_OF(numbers)) {
        readable = !value || text_to_u64(value, numbers[index]);
    } else if (!value) {
        readable = !state->format;
    } else if (!strcmp(meta_fields[index], "topology")) {
        readable = (state->topology = json_loadb(value, length, 0, NULL)) != NULL;
    } else {
        json_t *columns = json_loadb(value, length, 0, NULL);
        readable = schema_from_json(columns, &state->schema);
        json_decref(columns);
    }
    if (state->format > STATE_FORMAT)
        return error_set(error, STATUS_USAGE,
                         "the state has format %" PRIu64
                         ", and this doppel reads up to %d; use a newer doppel",
                         state->format, STATE_FORMAT);
    return readable ? 0 : refuse_damaged(meta_fields[index], error);
}

static int read_origin(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    struct state *state = context;
    struct buffer cells = {0};
    uint64_t numbers[3] = {0};
    size_t count = csv_unpack_row(&cells, value, length);
    bool is_reference = count == COUNT_OF(numbers) + 2,
         readable = is_reference || count == COUNT_OF(numbers) + 1;
    const char *cell = cells.bytes;
    for (size_t i = 0; readable && i < COUNT_OF(numbers); i++, cell += strlen(cell) + 1)
        readable = text_to_u64(cell, &numbers[i]) && numbers[i] <= UINT32_MAX;
    readable =
        readable && (index ? numbers[0] > state->origins.items[index - 1].first_record : numbers[0] == 0);
    if (readable)
        array_push(&state->origins, {(uint32_t)numbers[0], (uint32_t)numbers[1], (uint32_t)numbers[2],
                                     memory_format("%s", cell), is_reference});
    buffer_free(&cells);
    return readable ? 0 : refuse_damaged("origins", error);
}

/* Formats 1 and 2 had a second option for the plainest roles, called `kinds`, which outranked `roles`. */
static void upgrade_topology(json_t *topology)
{
    const json_t *bolts = json_object_get(topology, "bolts");
    for (size_t i = 0; i < json_array_size(bolts); i++) {
        json_t *bolt = json_array_get(bolts, i), *kinds = json_object_get(bolt, "kinds");
        if (kinds && !json_object_get(bolt, "roles"))
            json_object_set_new(bolt, "roles", json_object());
        json_object_update(json_object_get(bolt, "roles"), kinds);
        json_object_del(bolt, "kinds");
    }
}

int state_load(struct store *store, struct state *state, struct error *error)
{
    *state = (struct state){0};
    if (store_hash_get_many(store, KEY_META, meta_fields, COUNT_OF(meta_fields), read_meta_field, state,
                            error) ||
        store_list_each(store, KEY_ORIGINS, 0, SIZE_MAX, read_origin, state, error))
        return -1;
    upgrade_topology(state->topology);
    state->has_stable_ids = topology_json_has_switch(state->topology, "stable_ids");
    if (state->unbuilt > state->records)
        return refuse_damaged("unbuilt", error);
    return state->records && !state->origins.count ? refuse_damaged("origins", error) : 0;
}

void state_free(struct state *state)
{
    schema_free(&state->schema);
    json_decref(state->topology);
    for (size_t i = 0; i < state->origins.count; i++)
        free(state->origins.items[i].input_name);
    array_free(&state->origins);
    *state = (struct state){0};
}

static void write_json_field(struct buffer *writes, const char *field, const json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT);
    write_field(writes, KEY_META, field, text ? text : "");
    free(text);
}

void state_write_beginning(const struct state *state, struct buffer *writes)
{
    json_t *columns = schema_to_json(&state->schema);
    write_number_field(writes, KEY_META, "format", STATE_FORMAT);
    write_number_field(writes, KEY_META, "run", state->run);
    write_json_field(writes, "columns", columns);
    write_json_field(writes, "topology", state->topology);
    json_decref(columns);
}

void state_write_no_snapshots(struct buffer *writes)
{
    write_add_text(write_begin(writes, WRITE_HDEL, KEY_META), SNAPSHOT_TOKEN_FIELD);
}

void state_write_unbuilding(const struct state *state, struct buffer *writes)
{
    state_write_no_snapshots(writes);
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (key_is_derived(key))
            write_begin(writes, WRITE_DEL, key);
    write_add_text(write_begin(writes, WRITE_HDEL, KEY_META), EXPIRY_CLOCK_FIELD);
    write_number_field(writes, KEY_META, "unbuilt", state->records);
}

void state_write_origin(const struct origin *origin, struct buffer *writes)
{
    struct buffer row = {0};
    buffer_format(&row, "%u,%u,%u,", origin->first_record, origin->run, origin->input);
    csv_append_cell(&row, origin->input_name, strlen(origin->input_name));
    buffer_append_text(&row, origin->is_reference ? ",reference" : "");
    write_add(write_begin(writes, WRITE_RPUSH, KEY_ORIGINS), row.bytes, row.size);
    buffer_free(&row);
}

const struct origin *state_find_origin(const struct state *state, const char *input_name)
{
    for (size_t i = state->origins.count; i--;)
        if (!strcmp(state->origins.items[i].input_name, input_name))
            return &state->origins.items[i];
    return NULL;
}

const struct origin *state_origin_of(const struct state *state, uint32_t record)
{
    size_t low = 0, high = state->origins.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(state->origins.items[middle].first_record <= record ? &low : &high) = middle;
    }
    return &state->origins.items[low];
}
