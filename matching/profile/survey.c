#include "matching/profile/survey.h"

#include "matching/values/code.h"
#include "matching/values/date.h"

#define MOST_ROWS 8192
#define FEWEST_ROWS 256
#define MOST_CELLS 200000 /* a wide file gets fewer rows */

static uint32_t note_value(struct column_survey *column, const struct words *words, const char *text,
                           struct buffer *folded)
{
    struct cell cell = cell_cut(cell_fold(folded, text, strlen(text)), LONG_CELL_MOST_BYTES);
    if (!cell.length)
        return SURVEY_EMPTY;
    uint32_t value = dictionary_add(&column->cells, cell.text, cell.length);
    if (value == column->values.count)
        array_push(&column->values, {text, 0, words_have(words, WORDS_FILLERS, cell)});
    column->values.items[value].count++;
    return value;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void find_quartiles(struct column_survey *column)
{
    ARRAY(double) numbers = {0};
    for (size_t i = 0; i < column->values.count; i++) {
        struct surveyed_value value = column->values.items[i];
        struct date date;
        double number;
        if (column->shares[SHAPE_DATE] > 0.5) {
            if (!date_read(value.written, false, &date) || date_is_filler(date))
                continue;
            number = date.year;
        } else if (!number_read(value.written, &number)) {
            continue;
        }
        for (uint32_t copy = 0; copy < value.count; copy++)
            array_push(&numbers, number);
    }
    array_sort(&numbers, ascending);
    for (size_t i = 0; i < COUNT_OF(column->quartiles) && numbers.count; i++)
        column->quartiles[i] = numbers.items[(numbers.count - 1) * i / 4];
    array_free(&numbers);
}

static void measure(struct column_survey *column, const struct words *words)
{
    for (uint32_t i = 0; i < column->values.count; i++) {
        struct surveyed_value value = column->values.items[i];
        if (value.is_filler)
            continue;
        struct cell cell = survey_cell(column, i);
        uint32_t shapes = shapes_of(words, value.written, cell);
        for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
            column->shares[shape] += shapes >> shape & 1 ? value.count : 0;
        column->mean_words += (double)value.count * cell_count_words(cell);
        column->mean_length += (double)value.count * cell.length;
        column->filled += value.count;
        column->distinct++;
    }
    double filled = max_u32(column->filled, 1);
    for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
        column->shares[shape] /= filled;
    column->mean_words /= filled;
    column->mean_length /= filled;
    find_quartiles(column);
}

void survey_open(struct survey *survey, const struct rows *rows, uint32_t column_count,
                 const struct words *words)
{
    uint32_t most = max_u32(FEWEST_ROWS, min_u32(MOST_ROWS, MOST_CELLS / max_u32(column_count, 1)));
    uint32_t wanted = min_u32(most, rows->held_count);
    *survey = (struct survey){0, rows->live_count, column_count,
                              memory_zeroed(column_count + 1, sizeof *survey->columns)};
    for (uint32_t column = 0; column < column_count; column++)
        survey->columns[column].row_values = memory_zeroed(wanted + 1, sizeof(uint32_t));
    const char *values[RECORD_MOST_FIELDS];
    struct buffer folded = {0};
    for (uint32_t record = 0, live = 0; survey->row_count < wanted; record++) {
        if (!rows_have(rows, record) ||
            (uint64_t)live++ * wanted < (uint64_t)survey->row_count * rows->held_count)
            continue;
        rows_get(rows, record, values, column_count);
        for (uint32_t column = 0; column < column_count; column++)
            survey->columns[column].row_values[survey->row_count] =
                note_value(&survey->columns[column], words, values[column], &folded);
        survey->row_count++;
    }
    buffer_free(&folded);
    for (uint32_t column = 0; column < column_count; column++)
        measure(&survey->columns[column], words);
}

void survey_close(struct survey *survey)
{
    for (uint32_t column = 0; column < survey->column_count; column++) {
        dictionary_free(&survey->columns[column].cells);
        array_free(&survey->columns[column].values);
        free(survey->columns[column].row_values);
    }
    free(survey->columns);
}

u32_array survey_rank_values(const struct column_survey *column)
{
    u64_array keyed = {0};
    u32_array ranked = {0};
    for (uint32_t value = 0; value < column->values.count; value++)
        array_push(&keyed, (uint64_t)~column->values.items[value].count << 32 | value);
    sort_u64(keyed.items, keyed.count);
    for (size_t i = 0; i < keyed.count; i++)
        array_push(&ranked, (uint32_t)keyed.items[i]);
    array_free(&keyed);
    return ranked;
}

double survey_filled_together(const struct survey *survey, uint32_t a, uint32_t b)
{
    const struct column_survey *x = &survey->columns[a], *y = &survey->columns[b];
    uint32_t both = 0;
    for (uint32_t row = 0; row < survey->row_count; row++)
        both += survey_is_filled(x, row) && survey_is_filled(y, row);
    return x->filled && y->filled ? (double)both / min_u32(x->filled, y->filled) : 1;
}
