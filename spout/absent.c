#include "spout/absent.h"

#include "redis/rows.h"
#include "spout/layout.h"
#include "spout/named_sources.h"
#include "spout/pieces.h"
#include "spout/preview.h"
#include "spout/row_limit.h"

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
    uint64_t stored, lacking;
};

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

static int note_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct census *census = context;
    if (!named_source_prefixes(census->source, record->id))
        return 0;
    const char *id = record->id + strlen(census->source->name) + 1;
    census->stored++;
    if (dictionary_find(&census->present, id, strlen(id)) == DICTIONARY_ABSENT &&
        !may_be_in_broken_row(census, id)) {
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

int absent_find(struct input *inputs, size_t count, const struct state *state, struct store *store,
                struct text_pool *absent, struct error *error)
{
    int result = 0;
    for (size_t first = 0, end; !result && first < count; first = end) { /* a source's inputs are adjacent */
        end = first + 1;
        if (!input_is_full(&inputs[first]))
            continue;
        struct census census = {inputs[first].source, .absent = absent};
        for (end = first; !result && end < count && inputs[end].source == census.source; end++) {
            (census.input = &inputs[end])->full_rows = 0;
            census.input->repeats.count = 0;
            result = preview_each_row(census.input, note_row, &census, error);
        }
        if (!result)
            result = rows_each_record(store, &state->schema, 0, state->records, note_record, &census, error)
                         ? -1
                         : enforce_limit(&census, error);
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
