#include "spout/checkpoint.h"

#include "common/base/numbers.h"
#include "common/text/csv.h"
#include "redis/writes.h"
#include "spout/edited_file.h"
#include "spout/sources/sources.h"

/* Of KEY_META: the key of the input that was last read from; empty after an erasure. */
#define LATEST_FIELD "latest_input"

struct stored_checkpoint {
    bool exists, is_latest;
    uint64_t input, epoch;
    struct source_position position;
    const char *label;
    struct buffer cells;
};

static int load(struct store *store, const struct input *input, struct stored_checkpoint *stored,
                struct error *error)
{
    struct buffer row = {0};
    int result = store_hash_get(store, KEY_META, LATEST_FIELD, &row, error);
    stored->is_latest = !strcmp(buffer_text(&row), input->key);
    if (result || store_hash_get(store, KEY_INPUTS, input->key, &row, error)) {
        buffer_free(&row);
        return -1;
    }
    struct position *counts = &stored->position.counts;
    uint64_t *numbers[] = {&stored->input, &counts->offset, &counts->line,
                           &counts->rows,  &counts->digest, &stored->epoch};
    stored->exists = row.size > 0;
    bool readable =
        !stored->exists || csv_unpack_row(&stored->cells, row.bytes, row.size) == COUNT_OF(numbers) + 2;
    buffer_free(&row);
    const char *cell = stored->cells.bytes;
    for (size_t i = 0; stored->exists && readable && i < COUNT_OF(numbers); i++, cell += strlen(cell) + 1)
        readable = text_to_u64(cell, numbers[i]);
    stored->label = cell;
    stored->position.token = stored->exists && readable ? cell + strlen(cell) + 1 : "";
    return readable ? 0
                    : error_set(error, STATUS_FAILED,
                                "the state is damaged: its position in %s cannot be read", input->table.name);
}

void checkpoint_write(struct checkpoint *checkpoint, const struct input *input,
                      const struct source_position *position, uint64_t rejected, uint64_t epoch,
                      struct buffer *writes)
{
    const struct position *counts = &position->counts;
    uint64_t numbers[] = {checkpoint->input, counts->offset, counts->line,
                          counts->rows,      counts->digest, epoch};
    struct buffer row = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_append_number(&row, numbers[i]);
        buffer_append_byte(&row, ',');
    }
    csv_append_cell(&row, checkpoint->label, strlen(checkpoint->label));
    buffer_append_byte(&row, ',');
    csv_append_cell(&row, position->token, strlen(position->token));
    write_field(writes, KEY_INPUTS, input->key, buffer_text(&row));
    buffer_free(&row);
    write_field(writes, KEY_META, LATEST_FIELD, input->key);
    if (rejected != checkpoint->rejected)
        write_number_field(writes, KEY_META, checkpoint->rejected_field, checkpoint->rejected = rejected);
}

void checkpoint_write_erasure(struct buffer *writes)
{
    write_field(writes, KEY_META, LATEST_FIELD, "");
}

/* "people.csv", or "people.csv#2" if another input has gone by that name; and "shop:people.csv" in a source.
 */
static char *new_label(const struct state *state, const struct input *input)
{
    const char *source = input_source_name(input);
    char *name = memory_format("%s%s%s", source ? source : "", source ? ":" : "", input->table.name);
    char *label = memory_format("%s", name);
    for (unsigned edition = 2; state_find_origin(state, label); edition++) {
        free(label);
        label = memory_format("%s#%u", name, edition);
    }
    free(name);
    return label;
}

/* All the files of a named source count as one input, if they have ids. Row numbers mean nothing in another
 * file of the same name, so that one gets a label of its own. */
static struct checkpoint identify(const struct input *input, const struct stored_checkpoint *stored,
                                  bool same, struct state *state)
{
    const char *source = input_source_name(input);
    if (source && input->id_column != SCHEMA_NONE) {
        const struct origin *origin = state_find_origin(state, source);
        return (struct checkpoint){origin ? origin->input : (uint32_t)state->inputs++,
                                   .label = memory_format("%s", source)};
    }
    if (stored->exists && (same || input->id_column != SCHEMA_NONE))
        return (struct checkpoint){(uint32_t)stored->input, .label = memory_format("%s", stored->label)};
    return (struct checkpoint){(uint32_t)state->inputs++, .label = new_label(state, input)};
}

int checkpoint_open(struct checkpoint *checkpoint, struct input *input, struct store *store,
                    struct state *state, uint64_t first_epoch, struct error *error)
{
    struct stored_checkpoint stored = {0};
    bool same = false;
    int result = load(store, input, &stored, error);
    const struct resumption from = {stored.exists ? &stored.position : NULL,
                                    stored.exists && stored.epoch >= first_epoch, stored.is_latest,
                                    &state->schema, state->records};
    if (!result)
        result = input->type->seek(input, &from, &same, error);
    bool is_a_file = input->type == &file_source || input->type == &followed_source;
    if (!result && !same && input->id_column == SCHEMA_NONE && (is_a_file || input->spool))
        result = edited_file_refuse(input, stored.exists ? (uint32_t)stored.input : NO_EARLIER_INPUT, state,
                                    store, error);
    if (!result)
        *checkpoint = identify(input, &stored, same, state);
    buffer_free(&stored.cells);
    if (result)
        return result;
    checkpoint->rejected_field = memory_format("rejected:%s", input->key);
    return store_hash_get_number(store, KEY_META, checkpoint->rejected_field, &checkpoint->rejected, error);
}

void checkpoint_close(struct checkpoint *checkpoint)
{
    free(checkpoint->label);
    free(checkpoint->rejected_field);
    *checkpoint = (struct checkpoint){0};
}
