#include "spout/checkpoint.h"

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "common/text/csv.h"
#include "redis/writes.h"

struct stored_bookmark {
    bool exists;
    uint64_t input, epoch;
    struct position position;
    struct buffer cells;
    const char *label; /* the entry follows it */
};

static void open_reader(struct reader *reader, const struct input *input)
{
    reader_open(reader, &input->table);
    reader->is_growing = input->followed_path;
    reader->supply = input->spool ? spool_read : NULL;
    reader->supply_context = input->spool;
    reader->has_entries = input->stream;
}

static int load(struct store *store, const struct input *input, struct stored_bookmark *stored,
                struct error *error)
{
    struct buffer row = {0};
    if (store_hash_get(store, KEY_INPUTS, input->key, &row, error))
        return -1;
    struct position *position = &stored->position;
    uint64_t *numbers[] = {&stored->input,  &position->offset, &position->line,
                           &position->rows, &position->digest, &stored->epoch};
    stored->exists = row.size > 0;
    bool readable =
        !stored->exists || csv_unpack_row(&stored->cells, row.bytes, row.size) == COUNT_OF(numbers) + 2;
    buffer_free(&row);
    stored->label = stored->cells.bytes;
    for (size_t i = 0; stored->exists && readable && i < COUNT_OF(numbers);
         i++, stored->label += strlen(stored->label) + 1)
        readable = text_to_u64(stored->label, numbers[i]);
    return readable ? 0
                    : error_set(error, STATUS_FAILED,
                                "the state is damaged: its position in %s cannot be read", input->table.name);
}

void bookmark_write(const struct bookmark *bookmark, const struct input *input, struct reader *reader,
                    uint64_t epoch, struct buffer *writes)
{
    struct position position = reader_position(reader);
    uint64_t numbers[] = {bookmark->input, position.offset, position.line,
                          position.rows,   position.digest, epoch};
    struct buffer row = {0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_append_number(&row, numbers[i]);
        buffer_append_byte(&row, ',');
    }
    csv_append_cell(&row, bookmark->label, strlen(bookmark->label));
    buffer_format(&row, ",%s", reader->entry);
    write_field(writes, KEY_INPUTS, input->key, buffer_text(&row));
    buffer_free(&row);
}

static bool label_is_taken(const struct state *state, const char *label)
{
    for (size_t i = 0; i < state->origins.count; i++)
        if (!strcmp(state->origins.items[i].input_name, label))
            return true;
    return false;
}

/* "people.csv", or "people.csv#2" if another input has gone by that name. */
static char *new_label(const struct state *state, const char *name)
{
    char *label = memory_format("%s", name);
    for (unsigned edition = 2; label_is_taken(state, label); edition++) {
        free(label);
        label = memory_format("%s#%u", name, edition);
    }
    return label;
}

/* `*same` says whether the input is the one that the bookmark was made in. */
static int place_reader(struct reader *reader, const struct input *input,
                        const struct stored_bookmark *stored, const struct bookmark_rules *rules, bool *same,
                        struct error *error)
{
    bool is_from_this_command = stored->epoch >= rules->first_epoch;
    *same = false;
    open_reader(reader, input);
    if (stored->exists && (!input->spool || is_from_this_command)) {
        if (reader_resume(reader, stored->position, same, error))
            return -1;
        if (*same && !is_from_this_command && !rules->rereads)
            log_info("%s: the state has its first %s rows already, so they are passed over (--reread tries "
                     "them again)",
                     input->table.name, text_grouped(stored->position.rows).text);
        if (*same && (is_from_this_command || !rules->rereads))
            return 0;
        if (!*same)
            log_info("%s has changed since the state read it, so it is read from its start",
                     input->table.name);
        reader_close(reader);
        open_reader(reader, input);
    }
    return reader_skip_header(reader, error);
}

int bookmark_open(struct bookmark *bookmark, struct reader *reader, const struct input *input,
                  struct store *store, struct state *state, const struct bookmark_rules *rules,
                  struct error *error)
{
    struct stored_bookmark stored = {0};
    bool same = false;
    int result =
        load(store, input, &stored, error) || place_reader(reader, input, &stored, rules, &same, error) ? -1
                                                                                                        : 0;
    /* Row numbers that start again would collide with the earlier ones, so they make a new input. */
    if (!result && stored.exists && (same || state->schema.id_name))
        *bookmark = (struct bookmark){(uint32_t)stored.input, memory_format("%s", stored.label)};
    else if (!result)
        *bookmark = (struct bookmark){(uint32_t)state->inputs++, new_label(state, input->table.name)};
    buffer_free(&stored.cells);
    return result;
}

void bookmark_close(struct bookmark *bookmark)
{
    free(bookmark->label);
    bookmark->label = NULL;
}

int bookmark_has_moved_on(const struct input *input, struct store *store, const struct bookmark_rules *rules,
                          bool *has_moved, struct error *error)
{
    struct stored_bookmark stored = {0};
    struct reader reader;
    bool same = true;
    open_reader(&reader, input);
    int result = load(store, input, &stored, error);
    if (!result && stored.exists && stored.epoch >= rules->first_epoch)
        result = reader_resume(&reader, stored.position, &same, error);
    *has_moved = !same;
    reader_close(&reader);
    buffer_free(&stored.cells);
    return result;
}

int bookmark_resume_stream(const struct input *input, struct store *store, struct error *error)
{
    struct stored_bookmark stored = {0};
    int result = load(store, input, &stored, error);
    if (!result && stored.exists)
        stream_feed_resume(input->stream, strchr(stored.label, '\0') + 1);
    buffer_free(&stored.cells);
    return result;
}
