#include "spout/absent.h"

#include <math.h>

#include "common/base/log.h"
#include "redis/rows.h"
#include "spout/layout.h"
#include "spout/named_sources.h"
#include "spout/pieces.h"
#include "spout/preview.h"
#include "spout/row_limit.h"
#include "spout/times.h"

/* Without `max_deletes`, what either of these allows. */
#define USUAL_MOST_RECORDS "100"
#define USUAL_MOST_SHARE "20%"

struct census {
    const struct spout_settings *source;
    struct input *input;       /* that is being read */
    struct dictionary present; /* ids, without the source's name */
    struct dictionary broken;  /* the pieces of the rows that cannot be read */
    struct buffer scratch;
    struct text_pool *absent;
    uint64_t stored, lacking, spared;

    const struct schema *schema;
    time_reader *read_time;
    uint32_t time_field;      /* or SCHEMA_NONE */
    struct written_at latest; /* of the rows, with the sum of their votes */
    bool is_out_of_date;
};

static void note_time(struct census *census, const struct row *row)
{
    const char *fields[RECORD_MOST_FIELDS];
    layout_read(census->input, census->schema, row, fields, &census->scratch);
    struct written_at time = census->read_time(fields[census->time_field]), *latest = &census->latest;
    if (times_is_in_the_future(fmin(time.day_first, time.month_first)))
        return;
    *latest = (struct written_at){fmax(latest->day_first, time.day_first),
                                  fmax(latest->month_first, time.month_first),
                                  latest->month_first_vote + time.month_first_vote};
}

static bool is_after_all_rows(const struct census *census, const struct record *record)
{
    struct written_at stored = census->read_time(record->fields[census->time_field]);
    bool month_first = census->latest.month_first_vote + stored.month_first_vote > 0;
    double time = month_first ? stored.month_first : stored.day_first;
    return time > (month_first ? census->latest.month_first : census->latest.day_first) &&
           !times_is_in_the_future(time);
}

static int note_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    struct census *census = context;
    struct buffer *text = &census->scratch;
    census->input->full_rows++;
    text->size = 0;
    layout_append_id(census->input, row, text);
    if (!row->problem) {
        uint32_t earlier = dictionary_count(&census->present);
        if (dictionary_add(&census->present, buffer_text(text), text->size) < earlier)
            array_push(&census->input->repeats, (uint32_t)row->number);
        if (census->time_field != SCHEMA_NONE)
            note_time(census, row);
        return 0;
    }
    buffer_append_byte(text, ',');
    text_append_repaired(text, row->text, row->length);
    for (struct piece piece = {buffer_text(text), 0}; piece_next(&piece);)
        dictionary_add(&census->broken, piece.start, piece.length);
    return 0;
}

/* A broken row may have its id, or each part of a joined one, in any cell. Its record must stay. */
static bool may_be_in_broken_row(const struct census *census, const char *id)
{
    for (struct piece piece = {id, 0}; piece_next(&piece);)
        if (dictionary_find(&census->broken, piece.start, piece.length) == DICTIONARY_ABSENT)
            return false;
    return dictionary_count(&census->broken) > 0;
}

/* The record's id without the source's name, or NULL if it is another source's. */
static const char *own_id(const struct census *census, const struct record *record)
{
    return named_source_prefixes(census->source, record->id) ? record->id + strlen(census->source->name) + 1
                                                             : NULL;
}

static bool is_present(const struct census *census, const char *id)
{
    return dictionary_find(&census->present, id, strlen(id)) != DICTIONARY_ABSENT;
}

static int note_age(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct census *census = context;
    const char *id = own_id(census, record);
    census->is_out_of_date |= id && is_present(census, id) && is_after_all_rows(census, record);
    return 0;
}

static int note_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct census *census = context;
    const char *id = own_id(census, record);
    census->stored += id != NULL;
    if (!id || is_present(census, id) || may_be_in_broken_row(census, id))
        return 0;
    if (census->is_out_of_date && is_after_all_rows(census, record)) {
        census->spared++;
    } else {
        text_pool_add(census->absent, record->id, strlen(record->id));
        census->lacking++;
    }
    return 0;
}

static int enforce_limit(const struct census *census, struct error *error)
{
    const char *limit = census->source->max_deletes;
    bool is_given = limit && *limit;
    if (is_given ? row_limit_allows(limit, census->lacking, census->stored)
                 : row_limit_allows(USUAL_MOST_RECORDS, census->lacking, census->stored) ||
                       row_limit_allows(USUAL_MOST_SHARE, census->lacking, census->stored))
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "source %s: %s lacks %s of the %s stored records, and --max-deletes allows %s, so nothing was "
        "changed; see whether it was cut short, or else run with --max-deletes %llu",
        census->source->name, census->input->table.name, text_grouped(census->lacking).text,
        text_grouped(census->stored).text,
        is_given ? limit : "the larger of " USUAL_MOST_RECORDS " and " USUAL_MOST_SHARE,
        (unsigned long long)census->lacking);
}

static int compare_with_state(struct census *census, const struct state *state, struct store *store,
                              struct error *error)
{
    if ((isfinite(census->latest.day_first) &&
         rows_each_record(store, &state->schema, 0, state->records, note_age, census, error)) ||
        rows_each_record(store, &state->schema, 0, state->records, note_record, census, error))
        return -1;
    if (census->spared)
        log_warning("source %s: by --newest %s is older than the stored records, so those that were written "
                    "after its last row stay: %s",
                    census->source->name, census->input->table.name, text_grouped(census->spared).text);
    return enforce_limit(census, error);
}

int absent_find(struct input *inputs, size_t count, const struct state *state, struct store *store,
                time_reader *read_time, struct text_pool *absent, struct error *error)
{
    int result = 0;
    for (size_t first = 0, end; !result && first < count; first = end) { /* a source's inputs are adjacent */
        end = first + 1;
        if (!input_is_full(&inputs[first]))
            continue;
        const char *newest = inputs[first].context.newest;
        struct census census = {inputs[first].source,
                                .absent = absent,
                                .schema = &state->schema,
                                .read_time = read_time,
                                .time_field = newest ? schema_find(&state->schema, newest) : SCHEMA_NONE,
                                .latest = {-INFINITY, -INFINITY, 0}};
        for (end = first; !result && end < count && inputs[end].source == census.source; end++) {
            (census.input = &inputs[end])->full_rows = 0;
            census.input->repeats.count = 0;
            result = preview_each_row(census.input, note_row, &census, error);
        }
        if (!result)
            result = compare_with_state(&census, state, store, error);
        dictionary_free(&census.present);
        dictionary_free(&census.broken);
        buffer_free(&census.scratch);
    }
    return result;
}

static int compare_numbers(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

bool absent_is_repeat(const struct input *input, const struct row *row)
{
    return input->repeats.count && bsearch(&(uint32_t){(uint32_t)row->number}, input->repeats.items,
                                           input->repeats.count, sizeof(uint32_t), compare_numbers);
}
