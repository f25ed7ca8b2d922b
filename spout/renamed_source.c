#include "spout/renamed_source.h"

#include "common/containers/hash.h"
#include "redis/rows.h"
#include "spout/columns.h"
#include "spout/layout.h"
#include "spout/named_sources.h"
#include "spout/preview.h"
#include "spout/sources/sources.h"

struct comparison {
    const struct input *input;
    const struct schema *schema;
    uint32_t id_field; /* where records that go by numbers have the source's id column, or SCHEMA_NONE */
    struct dictionary stored; /* hashes of the records that have no source */
    uint64_t rows, repeats;
    struct record record;
    struct buffer id, joined;
};

static uint64_t hash_record(const struct comparison *comparison, const struct record *record)
{
    const u32_array *evidence = &comparison->schema->evidence;
    const char *own_id = comparison->id_field == SCHEMA_NONE ? "" : record->fields[comparison->id_field];
    const char *id = *own_id ? own_id : record->id;
    uint64_t hash = hash_bytes(id, strlen(id));
    for (size_t i = 0; i < evidence->count; i++) {
        const char *cell =
            evidence->items[i] == comparison->id_field ? "" : record->fields[evidence->items[i]];
        hash = mix_u64(hash) + hash_bytes(cell, strlen(cell));
    }
    return hash;
}

static int add_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct comparison *comparison = context;
    uint64_t hash = hash_record(comparison, record);
    if (*record->id)
        dictionary_add(&comparison->stored, (const char *)&hash, sizeof hash);
    return 0;
}

static int add_records(struct comparison *comparison, const struct state *state, struct store *store,
                       struct error *error)
{
    const struct spout_settings *spout = comparison->input->context.settings;
    for (size_t i = 0; i < state->origins.count; i++) {
        const struct origin *origin = &state->origins.items[i];
        size_t end = i + 1 < state->origins.count ? origin[1].first_record : state->records;
        if (!origin->is_reference && !named_source_find(spout, origin->input_name) &&
            rows_each_record(store, &state->schema, origin->first_record, end - origin->first_record,
                             add_record, comparison, error))
            return -1;
    }
    return 0;
}

static int count_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct comparison *comparison = context;
    if (row->problem)
        return 0;
    comparison->id.size = 0;
    layout_append_id(comparison->input, row, &comparison->id);
    comparison->record.id = buffer_text(&comparison->id);
    layout_read(comparison->input, comparison->schema, row, comparison->record.fields, &comparison->joined);
    uint64_t hash = hash_record(comparison, &comparison->record);
    comparison->rows++;
    comparison->repeats +=
        dictionary_find(&comparison->stored, (const char *)&hash, sizeof hash) != DICTIONARY_ABSENT;
    return 0;
}

static int check_input(const struct input *input, const struct state *state, struct store *store,
                       struct error *error)
{
    struct comparison *comparison = memory_zeroed(1, sizeof *comparison);
    comparison->input = input;
    comparison->schema = &state->schema;
    comparison->id_field = columns_find(&state->schema.names, input->source->id);
    int result = add_records(comparison, state, store, error);
    if (!result && dictionary_count(&comparison->stored))
        result = preview_each_row(input, count_row, comparison, error);
    if (!result && comparison->repeats >= FEWEST_ROWS_SENT_AGAIN &&
        2 * comparison->repeats > comparison->rows)
        result = error_set(error, STATUS_USAGE,
                           "%s: %s of its %s rows are stored already without a source, and as the source %s "
                           "they would be stored twice; go on without that name, or feed it to a new state",
                           input->table.name, text_grouped(comparison->repeats).text,
                           text_grouped(comparison->rows).text, input->source->name);
    dictionary_free(&comparison->stored);
    buffer_free(&comparison->id);
    buffer_free(&comparison->joined);
    free(comparison);
    return result;
}

int renamed_source_refuse(const struct input *inputs, size_t count, const struct state *state,
                          struct store *store, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const struct input *input = &inputs[i];
        if (input_source_name(input) && input->is_of_new_source && input->source->id &&
            preview_is_whole(input) && check_input(input, state, store, error))
            return -1;
    }
    return 0;
}
