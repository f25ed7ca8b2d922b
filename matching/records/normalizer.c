#include "matching/records/normalizer.h"

#include <inttypes.h>

#include "matching/values/code.h"
#include "matching/values/date.h"

#define MOST_BYTES_IN_WHOLE 511 /* of one column, so that a long one does not drown the others */
#define DIGEST_BYTES 17         /* a space and 16 hexadecimal digits */

void normalizer_open(struct normalizer *normalizer, const struct profile *profile, const struct facts *facts,
                     const struct words *words)
{
    *normalizer =
        (struct normalizer){.profile = profile,
                            .facts = facts,
                            .text_count = facts->text_count,
                            .texts = memory_zeroed(facts->text_count + 1, sizeof *normalizer->texts),
                            .inputs = memory_zeroed(profile->column_count + 1, sizeof *normalizer->inputs),
                            .cells = memory_zeroed(facts_count(facts) + 1, sizeof *normalizer->cells)};
    for (uint32_t column = 0; column < profile->column_count; column++) {
        const struct destinations *destinations = &facts->destinations[column];
        struct role_input *input = &normalizer->inputs[column];
        *input = (struct role_input){.month_first = profile->columns[column].month_first,
                                     .entity = profile->entity,
                                     .words = words,
                                     .own = &normalizer->texts[destinations->own],
                                     .scratch = normalizer->scratch};
        for (size_t i = 0; i < ROLE_MOST_WRITES; i++)
            input->texts[i] = &normalizer->texts[destinations->writes[i]];

        u32_array *order = &normalizer->order;
        uint32_t *place = array_extend(order, 1);
        for (int own = column_reading(&profile->columns[column])->read_order;
             place > order->items && column_reading(&profile->columns[place[-1]])->read_order > own; place--)
            *place = place[-1];
        *place = column;
    }
}

void normalizer_close(struct normalizer *normalizer)
{
    for (uint32_t text = 0; text < normalizer->text_count; text++)
        buffer_free(&normalizer->texts[text]);
    free(normalizer->texts);
    free(normalizer->inputs);
    free(normalizer->cells);
    array_free(&normalizer->order);
    buffer_free(&normalizer->folded);
    buffer_free(&normalizer->scratch[0]);
    buffer_free(&normalizer->scratch[1]);
    *normalizer = (struct normalizer){0};
}

static void read_column(struct normalizer *normalizer, uint32_t number, const char *value)
{
    const struct column *column = &normalizer->profile->columns[number];
    const struct destinations *destinations = &normalizer->facts->destinations[number];
    struct role_input *input = &normalizer->inputs[number];
    if (!column_reading(column)->read && destinations->decisive == NO_FACT)
        return;
    struct cell folded = cell_fold(&normalizer->folded, value, strlen(value));
    if (!folded.length || words_have(input->words, WORDS_FILLERS, folded))
        return;
    if (destinations->decisive != NO_FACT && !digits_are_filler(folded))
        date_or_words_append(&normalizer->texts[destinations->decisive], value, folded, column->month_first);
    if (!column_reading(column)->read || column_has_filler(column, folded))
        return;
    if (destinations->whole != NO_FACT)
        cell_append(&normalizer->texts[destinations->whole], cell_cut(folded, MOST_BYTES_IN_WHOLE));
    input->text = value;
    input->folded = folded;
    column_reading(column)->read(input);
}

/* Replaces the end of a text that is too long with its hash, so that texts which differ only there are not
 * equal. */
static void shorten(struct buffer *text)
{
    uint32_t kept = cell_cut(cell_of(text), CELL_MOST_BYTES - DIGEST_BYTES).length;
    uint64_t digest = cell_hash((struct cell){text->bytes + kept, (uint32_t)text->size - kept});
    text->size = kept;
    buffer_format(text, " %016" PRIx64, digest);
}

static void begin_row(struct normalizer *normalizer)
{
    for (uint32_t text = 0; text < normalizer->text_count; text++)
        normalizer->texts[text].size = 0;
}

static void finish_row(struct normalizer *normalizer)
{
    for (uint32_t fact = 0; fact < facts_count(normalizer->facts); fact++) {
        const struct fact_type *type = facts_type(normalizer->facts, fact);
        struct buffer *text = &normalizer->texts[fact];
        if (text->size && type->finish)
            type->finish(text);
        if (text->size > CELL_MOST_BYTES && !(type->traits & FACT_BAG))
            shorten(text);
        normalizer->cells[fact] = cell_of(text);
    }
}

const struct cell *normalizer_read(struct normalizer *normalizer, const char *const *values)
{
    begin_row(normalizer);
    for (size_t i = 0; i < normalizer->order.count; i++)
        if (*values[normalizer->order.items[i]])
            read_column(normalizer, normalizer->order.items[i], values[normalizer->order.items[i]]);
    finish_row(normalizer);
    return normalizer->cells;
}

const struct cell *normalizer_read_value(struct normalizer *normalizer, uint32_t column, const char *value)
{
    begin_row(normalizer);
    read_column(normalizer, column, value);
    finish_row(normalizer);
    return normalizer->cells;
}

bool normalizer_is_filler(struct normalizer *normalizer, uint32_t column, const char *value)
{
    normalizer_read_value(normalizer, column, value);
    bool is_read = false;
    for (uint32_t text = 0; text < normalizer->text_count; text++)
        is_read |= normalizer->texts[text].size > 0;
    return !is_read && column_reading(&normalizer->profile->columns[column])->read;
}
