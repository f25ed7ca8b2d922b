#include "matching/profile/column_stats.h"

#include "matching/values/code.h"
#include "matching/values/date.h"

#define MOST_ROWS 8192
#define FEWEST_ROWS 256
#define MOST_CELLS 200000 /* a wide file gets fewer rows */
#define MOST_BYTES 1023   /* of a value that are looked at */

static uint32_t note_value(struct column_stats *column, const struct words *words, const char *text,
                           struct buffer *folded)
{
    struct cell cell = cell_cut(cell_fold(folded, text, strlen(text)), MOST_BYTES);
    if (!cell.length)
        return NO_VALUE;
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

static void find_quartiles(struct column_stats *column)
{
    ARRAY(double) numbers = {0};
    for (size_t i = 0; i < column->values.count; i++) {
        struct column_value value = column->values.items[i];
        struct date date;
        double number;
        if (column->shapes[SHAPE_DATE] > 0.5) {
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

static void measure(struct column_stats *column, const struct words *words)
{
    for (uint32_t i = 0; i < column->values.count; i++) {
        struct column_value value = column->values.items[i];
        if (value.is_filler)
            continue;
        struct cell cell = column_cell(column, i);
        struct sampled_value sampled = sampled_value_of(words, value.written, cell);
        for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
            column->shapes[shape] += sampled_has(&sampled, shape) ? value.count : 0;
        for (size_t role = 0; role < ROLE_COUNT; role++)
            if (all_roles[role]->looks_like && all_roles[role]->looks_like(&sampled))
                column->shares[role] += value.count;
        column->mean_words += (double)value.count * cell_count_words(cell);
        column->mean_length += (double)value.count * cell.length;
        column->filled += value.count;
        column->distinct++;
    }
    double filled = max_u32(column->filled, 1);
    for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
        column->shapes[shape] /= filled;
    for (size_t role = 0; role < ROLE_COUNT; role++)
        column->shares[role] /= filled;
    column->mean_words /= filled;
    column->mean_length /= filled;
    find_quartiles(column);
}

uint32_t table_stats_most_rows(uint32_t column_count)
{
    return max_u32(FEWEST_ROWS, min_u32(MOST_ROWS, MOST_CELLS / max_u32(column_count, 1)));
}

void table_stats_open(struct table_stats *stats, const struct raw_values *rows, uint32_t all_rows,
                      uint32_t column_count, const struct words *words)
{
    uint32_t wanted = min_u32(table_stats_most_rows(column_count), rows->live_count);
    *stats = (struct table_stats){0, all_rows, column_count,
                                  memory_zeroed(column_count + 1, sizeof *stats->columns)};
    for (uint32_t column = 0; column < column_count; column++) {
        stats->columns[column].row_values = memory_zeroed(wanted + 1, sizeof(uint32_t));
        stats->columns[column].all_rows = all_rows;
    }
    const char *values[RECORD_MOST_FIELDS];
    struct buffer folded = {0};
    for (uint32_t record = 0, live = 0; stats->row_count < wanted; record++) {
        if (!raw_values_is_live(rows, record) ||
            (uint64_t)live++ * wanted < (uint64_t)stats->row_count * rows->live_count)
            continue;
        raw_values_get(rows, record, values, column_count);
        for (uint32_t column = 0; column < column_count; column++)
            stats->columns[column].row_values[stats->row_count] =
                note_value(&stats->columns[column], words, values[column], &folded);
        stats->row_count++;
    }
    buffer_free(&folded);
    for (uint32_t column = 0; column < column_count; column++)
        measure(&stats->columns[column], words);
}

void table_stats_close(struct table_stats *stats)
{
    for (uint32_t column = 0; column < stats->column_count; column++) {
        dictionary_free(&stats->columns[column].cells);
        array_free(&stats->columns[column].values);
        free(stats->columns[column].row_values);
    }
    free(stats->columns);
}

bool column_lies_within(const struct column_stats *column, double least, double most)
{
    return column->shapes[SHAPE_NUMBER] > 0.7 && column->quartiles[1] >= least &&
           column->quartiles[3] <= most;
}

bool column_has_old_dates(const struct column_stats *column)
{
    return column->quartiles[1] < 2000;
}

bool column_has_few_values(const struct column_stats *column)
{
    return column->filled && column->distinct <= FEW_VALUES && column->filled >= 10 * column->distinct;
}

bool column_has_few_words(const struct column_stats *column)
{
    return column->shapes[SHAPE_DIGITS] < 0.5 && column->mean_words < LONG_TEXT_WORDS;
}

u32_array column_rank_values(const struct column_stats *column)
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

double table_stats_filled_together(const struct table_stats *stats, uint32_t a, uint32_t b)
{
    const struct column_stats *x = &stats->columns[a], *y = &stats->columns[b];
    uint32_t both = 0;
    for (uint32_t row = 0; row < stats->row_count; row++)
        both += column_is_filled(x, row) && column_is_filled(y, row);
    return x->filled && y->filled ? (double)both / min_u32(x->filled, y->filled) : 1;
}

uint32_t table_stats_count_pairs(const struct table_stats *stats, uint32_t a, uint32_t b)
{
    const struct column_stats *x = &stats->columns[a], *y = &stats->columns[b];
    u64_array pairs = {0};
    for (uint32_t row = 0; row < stats->row_count; row++)
        if (column_is_filled(x, row) && column_is_filled(y, row))
            array_push(&pairs, (uint64_t)x->row_values[row] << 32 | y->row_values[row]);
    sort_u64(pairs.items, pairs.count);
    size_t count = unique_u64(pairs.items, pairs.count);
    array_free(&pairs);
    return (uint32_t)count;
}
