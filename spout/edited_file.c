#include "spout/edited_file.h"

#include "common/base/numbers.h"
#include "redis/rows.h"
#include "spout/layout.h"
#include "spout/preview.h"
#include "spout/sources/sources.h"

/* Of a pipe that has not ended, this many rows are taken to be like the rest. */
#define FEWEST_ROWS_SAMPLED 100

/* Rows are compared in the evidence columns that both the file and its earlier records have. */
struct comparison {
    const struct input *input;
    const struct schema *schema;
    bool was_filled[RECORD_MOST_FIELDS];
    struct dictionary contents; /* hashes of the earlier records */
    u32_array unrepeated;       /* for each of those, how many records no row has repeated yet */
    uint64_t records, rows, repeats;
    struct record record;
    struct buffer joined;
};

static uint64_t hash_content(const struct comparison *comparison, const struct record *record)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < comparison->schema->evidence.count; i++) {
        uint32_t field = comparison->schema->evidence.items[i];
        const char *cell = record->fields[field];
        if (*cell && comparison->was_filled[field])
            hash += mix_u64(hash_bytes(cell, strlen(cell)) + field);
    }
    return hash;
}

static int add_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct comparison *comparison = context;
    if (!*record->id)
        return 0;
    for (uint32_t field = 0; field < comparison->schema->names.count; field++)
        comparison->was_filled[field] |= *record->fields[field] && layout_has(comparison->input, field);
    uint64_t hash = hash_content(comparison, record);
    uint32_t number = dictionary_add(&comparison->contents, (const char *)&hash, sizeof hash);
    if (number == comparison->unrepeated.count)
        array_push(&comparison->unrepeated, 0);
    comparison->unrepeated.items[number]++;
    comparison->records++;
    return 0;
}

/* The last of a followed file's records may not be committed yet, and are left out. */
static int add_records(struct comparison *comparison, uint32_t input, const struct state *state,
                       struct store *store, struct error *error)
{
    uint64_t committed;
    int result = store_hash_get_number(store, KEY_META, "records", &committed, error);
    for (size_t i = 0; !result && i < state->origins.count; i++) {
        const struct origin *origin = &state->origins.items[i];
        size_t end = min_size(committed, i + 1 < state->origins.count ? origin[1].first_record : SIZE_MAX);
        if (origin->input == input && origin->first_record < end)
            result = rows_each_record(store, &state->schema, origin->first_record, end - origin->first_record,
                                      add_record, comparison, error);
    }
    return result;
}

static int count_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct comparison *comparison = context;
    if (row->problem)
        return 0;
    layout_read(comparison->input, comparison->schema, row, comparison->record.fields, &comparison->joined);
    uint64_t hash = hash_content(comparison, &comparison->record);
    uint32_t number = dictionary_find(&comparison->contents, (const char *)&hash, sizeof hash);
    comparison->rows++;
    if (hash && number != DICTIONARY_ABSENT && comparison->unrepeated.items[number]) {
        comparison->unrepeated.items[number]--;
        comparison->repeats++;
    }
    return 0;
}

/* A live input may have only begun, and then the share of its own rows says nothing. */
static bool are_most_rows_repeats(const struct comparison *comparison)
{
    const struct input *input = comparison->input;
    bool has_enough = preview_is_whole(input) || (input->spool && comparison->rows >= FEWEST_ROWS_SAMPLED);
    return has_enough && 2 * comparison->repeats > comparison->rows;
}

static int refuse(const struct comparison *comparison, struct error *error)
{
    const struct input *input = comparison->input;
    return error_set(
        error, STATUS_USAGE,
        "%s has no id column and has changed, so its rows would be added as new records, but %s of "
        "its %s%s rows are stored already; feed only the new rows%s; or feed it to a new state, best "
        "with an id column; or, to add them all the same, %s",
        input->table.name, text_grouped(comparison->repeats).text,
        input->spool && !preview_is_whole(input) ? "first " : "", text_grouped(comparison->rows).text,
        input->spool ? "" : ", in a file of another name",
        input->spool ? "save them in a file of a new name" : "rename the file");
}

/* Sets `*rows` to the input's, if it has counted them. */
static int compare(const struct input *input, uint32_t earlier_input, bool is_namesake,
                   const struct state *state, struct store *store, uint64_t *rows, struct error *error)
{
    struct comparison *comparison = memory_zeroed(1, sizeof *comparison);
    comparison->input = input;
    comparison->schema = &state->schema;
    int result = add_records(comparison, earlier_input, state, store, error);
    if (!result && comparison->records && !(result = preview_each_row(input, count_row, comparison, error)))
        *rows = comparison->rows;
    bool most_records = 2 * comparison->repeats > comparison->records,
         most_rows = are_most_rows_repeats(comparison);
    if (!result && comparison->repeats >= FEWEST_ROWS_SENT_AGAIN &&
        (is_namesake ? most_records || most_rows : most_records && most_rows))
        result = refuse(comparison, error);
    dictionary_free(&comparison->contents);
    array_free(&comparison->unrepeated);
    buffer_free(&comparison->joined);
    free(comparison);
    return result;
}

int edited_file_refuse(const struct input *input, uint32_t namesake, const struct state *state,
                       struct store *store, struct error *error)
{
    uint64_t rows = FEWEST_ROWS_SENT_AGAIN; /* until they have been counted */
    int result =
        namesake == NO_EARLIER_INPUT ? 0 : compare(input, namesake, true, state, store, &rows, error);
    if (!input->spool)
        return result;
    uint64_t *sizes = memory_zeroed(state->inputs + 1, sizeof *sizes);
    for (size_t i = 0; i < state->origins.count; i++) {
        const struct origin *origin = &state->origins.items[i];
        sizes[min_size(origin->input, state->inputs)] +=
            (i + 1 < state->origins.count ? origin[1].first_record : state->records) - origin->first_record;
    }
    for (uint32_t other = 0; !result && rows >= FEWEST_ROWS_SENT_AGAIN && other < state->inputs; other++)
        if (other != namesake && 2 * sizes[other] > rows)
            result = compare(input, other, false, state, store, &rows, error);
    free(sizes);
    return result;
}
