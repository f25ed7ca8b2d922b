#include "spout/edited_file.h"

#include "common/base/numbers.h"
#include "redis/rows.h"
#include "spout/layout.h"
#include "spout/sources/sources.h"

/* Rows are compared in the evidence columns that both the file and its earlier records have. */
struct comparison {
    const struct input *input;
    const struct schema *schema;
    bool was_filled[RECORD_MOST_FIELDS];
    struct dictionary contents; /* hashes of the earlier records */
    u32_array unrepeated;       /* for each of those, how many records no row has repeated yet */
    uint64_t records, rows, repeats;
    struct record record;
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

static void count_row(struct comparison *comparison, const struct row *row, struct buffer *joined)
{
    layout_read(comparison->input, comparison->schema, row, comparison->record.fields, joined);
    uint64_t hash = hash_content(comparison, &comparison->record);
    uint32_t number = dictionary_find(&comparison->contents, (const char *)&hash, sizeof hash);
    comparison->rows++;
    if (hash && number != DICTIONARY_ABSENT && comparison->unrepeated.items[number]) {
        comparison->unrepeated.items[number]--;
        comparison->repeats++;
    }
}

static int count_rows(struct comparison *comparison, struct error *error)
{
    struct reader reader = {0};
    struct buffer joined = {0};
    reader_open(&reader, &comparison->input->table, NULL, NULL);
    reader.rejects_overlong = true;
    reader.warned_of_quotes = reader.warned_of_order = true; /* the spout's own reader will */
    enum read_result result = reader_skip_header(&reader, error) ? READ_FAILED : READ_ROW;
    while (result != READ_FAILED && (result = reader_peek(&reader, error)) != READ_END) {
        if (result == READ_ROW && !reader.row.problem)
            count_row(comparison, &reader.row, &joined);
        if (result == READ_ROW)
            reader_advance(&reader);
    }
    reader_close(&reader);
    buffer_free(&joined);
    return result == READ_FAILED ? -1 : 0;
}

/* A followed file may have only begun, so the share of its own rows says nothing. */
static bool mostly_repeats(const struct comparison *comparison)
{
    bool is_whole = comparison->input->type != &followed_source;
    return comparison->repeats >= FEWEST_ROWS_SENT_AGAIN &&
           2 * comparison->repeats > min_size(comparison->records, is_whole ? comparison->rows : SIZE_MAX);
}

int edited_file_refuse(const struct input *input, uint32_t earlier_input, const struct state *state,
                       struct store *store, struct error *error)
{
    struct comparison *comparison = memory_zeroed(1, sizeof *comparison);
    comparison->input = input;
    comparison->schema = &state->schema;
    int result = add_records(comparison, earlier_input, state, store, error);
    if (!result && comparison->records)
        result = count_rows(comparison, error);
    if (!result && mostly_repeats(comparison))
        result = error_set(
            error, STATUS_USAGE,
            "%s has no id column and has changed, so its rows would be added as new records, but "
            "%s of its %s rows are stored already; feed only the new rows, in a file of another "
            "name; or feed it to a new state, best with an id column; or, to add them all the same, "
            "rename the file",
            input->table.name, text_grouped(comparison->repeats).text, text_grouped(comparison->rows).text);
    dictionary_free(&comparison->contents);
    array_free(&comparison->unrepeated);
    free(comparison);
    return result;
}
