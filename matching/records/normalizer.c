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
    if (!column_reading(column)->read)
        return;
    struct cell folded = cell_fold(&normalizer->folded, value, strlen(value));
    if (!folded.length || words_have(input->words, WORDS_FILLERS, folded) ||
        column_has_filler(column, folded))
        return;
    if (destinations->whole != NO_FACT)
        cell_append(&normalizer->texts[destinations->whole], cell_cut(folded, MOST_BYTES_IN_WHOLE));
    input->text = value;
    input->folded = folded;
    column_reading(column)->read(input);
}

/* Returns false if the value is empty or a filler. A part of a joined rule is often a common value, so there
 * the fillers that were found in the data count too. */
static bool read_part_of_rule(struct normalizer *normalizer, uint32_t number, const char *value,
                              bool is_joined, struct buffer *text)
{
    const struct column *column = &normalizer->profile->columns[number];
    struct cell folded = cell_fold(&normalizer->folded, value, strlen(value));
    if (!folded.length || words_have(normalizer->inputs[number].words, WORDS_FILLERS, folded) ||
        digits_are_filler(folded) || (is_joined && column_has_filler(column, folded)))
        return false;
    struct buffer *part = normalizer->scratch;
    struct date date;
    part->size = 0;
    date_or_words_append(part, value, folded, column->month_first);
    bool is_date = part->size != folded.length || column->role->traits & ROLE_HAS_DATES;
    if (is_date && date_of_cell(cell_of(part), &date) && date_is_filler(date))
        return false;
    buffer_append(text, "+", text->size > 0); /* no cell has one, so "ab","c" differs from "a","bc" */
    buffer_append(text, part->bytes, part->size);
    return true;
}

static void read_rules(struct normalizer *normalizer, const char *const *values)
{
    for (uint32_t fact = 0; fact < facts_count(normalizer->facts); fact++) {
        const u32_array *columns = &normalizer->facts->list.items[fact].columns;
        bool has_value = fact_has(normalizer->facts, fact, FACT_DECIDES);
        for (size_t i = 0; has_value && i < columns->count; i++)
            if (!(has_value = read_part_of_rule(normalizer, columns->items[i], values[columns->items[i]],
                                                columns->count > 1, &normalizer->texts[fact])))
                normalizer->texts[fact].size = 0;
    }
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
    if (normalizer->facts->traits & FACT_DECIDES)
        read_rules(normalizer, values);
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
