#include "matching/profile/fillers.h"

#define MOST_FILLERS 8 /* in a column; the next commonest value shows what is usual there */
#define FEWEST_ROWS 5
#define FEWEST_ROWS_OF_A_NAME 20
#define TIMES_USUAL 4
#define VARIED 0.2 /* distinct values for each filled cell */
#define MOST_PAIRS 200
#define RELATED_SHARE 0.25 /* of the pairs of a value's rows, agreeing in another varied column */

/* Only a value that should belong to few entities gives itself away by its count. */
static bool is_shared_by_few(const struct role *role, const struct column_stats *column, uint32_t usual)
{
    /* A street without its house numbers is shared by many. */
    bool has_houses = role->traits & ROLE_OF_ADDRESS && column->shapes[SHAPE_LETTERS] < 0.3;
    return role->traits & ROLE_SHARED_BY_FEW ||
           (role->traits & ROLE_MAY_BE_RARE && (has_houses || usual <= 2 + column->filled / 500));
}

/* Namesakes have nothing else in common either. Their name is common, and no filler. */
static bool may_be_common_name(const struct words *words, struct cell name, uint32_t rows)
{
    while (name.length)
        if (words_have_given_name(words, cell_take_word(&name)))
            return true;
    return rows < FEWEST_ROWS_OF_A_NAME;
}

static bool is_related_in(const struct column_stats *other, const u32_array *rows)
{
    uint32_t pairs = 0, agreeing = 0;
    for (size_t i = 1; i < min_size(rows->count, MOST_PAIRS); i++) {
        uint32_t a = rows->items[i - 1], b = rows->items[i];
        bool are_filled = column_is_filled(other, a) && column_is_filled(other, b);
        pairs += are_filled;
        agreeing += are_filled && other->row_values[a] == other->row_values[b];
    }
    return agreeing > 1 && agreeing >= RELATED_SHARE * pairs;
}

/* False also where no other column could show a relation. */
static bool are_holders_unrelated(const struct profile *profile, const struct table_stats *stats,
                                  uint32_t column, uint32_t value)
{
    u32_array rows = {0};
    for (uint32_t row = 0; row < stats->row_count; row++)
        if (stats->columns[column].row_values[row] == value)
            array_push(&rows, row);
    bool has_witness = false, is_related = false;
    for (uint32_t other = 0; other < stats->column_count && !is_related; other++) {
        const struct role *role = column_reading(&profile->columns[other]);
        bool is_name = role_has(role, ROLE_OF_NAME) || role == &name_role;
        /* Where the filler itself stands in the other column too, its rows agree there for no good reason. */
        struct cell cell = column_cell(&stats->columns[column], value);
        if (other == column || role == &none_role ||
            (!is_name && column_variety(&stats->columns[other]) < VARIED) ||
            dictionary_find(&stats->columns[other].cells, cell.text, cell.length) != DICTIONARY_ABSENT)
            continue;
        has_witness = true;
        is_related = is_related_in(&stats->columns[other], &rows);
    }
    array_free(&rows);
    return has_witness && !is_related;
}

/* A filler of one column is a filler wherever it is among the commoner values, as in a column of given names.
 */
static void add_everywhere(struct profile *profile, const struct table_stats *stats, struct cell filler)
{
    for (uint32_t column = 0; column < stats->column_count; column++) {
        const struct column_stats *values = &stats->columns[column];
        uint32_t value = dictionary_find(&values->cells, filler.text, filler.length);
        if (value != DICTIONARY_ABSENT && values->values.items[value].count >= FEWEST_ROWS)
            column_add_filler(&profile->columns[column], filler_hash(filler));
    }
}

/* Nobody has one word for both a given and a family name, let alone five people. */
static void find_doubled_names(struct profile *profile, const struct table_stats *stats)
{
    uint32_t given = profile_find_role(profile, &given_name_role),
             family = profile_find_role(profile, &family_name_role);
    if (max_u32(given, family) == profile->column_count)
        return;
    const struct column_stats *firsts = &stats->columns[given], *lasts = &stats->columns[family];
    uint32_t *doubled = memory_zeroed(firsts->values.count + 1, sizeof *doubled);
    for (uint32_t row = 0; row < stats->row_count; row++)
        if (column_is_filled(firsts, row) && column_is_filled(lasts, row))
            doubled[firsts->row_values[row]] += cells_identical(column_cell(firsts, firsts->row_values[row]),
                                                                column_cell(lasts, lasts->row_values[row]));
    for (uint32_t value = 0; value < firsts->values.count; value++)
        if (doubled[value] >= FEWEST_ROWS && 2 * doubled[value] > firsts->values.items[value].count &&
            are_holders_unrelated(profile, stats, given, value))
            add_everywhere(profile, stats, column_cell(firsts, value));
    free(doubled);
}

void fillers_find(struct profile *profile, const struct table_stats *stats, const struct words *words)
{
    for (uint32_t column = 0; column < stats->column_count; column++) {
        const struct column_stats *values = &stats->columns[column];
        const struct role *role = column_reading(&profile->columns[column]);
        u32_array ranked = column_rank_values(values);
        uint32_t usual =
            ranked.count > MOST_FILLERS ? values->values.items[ranked.items[MOST_FILLERS]].count : 0;
        for (size_t i = 0; i < MOST_FILLERS && usual && is_shared_by_few(role, values, usual); i++) {
            struct column_value value = values->values.items[ranked.items[i]];
            struct cell cell = column_cell(values, ranked.items[i]);
            if (value.is_filler || value.count < max_u32(FEWEST_ROWS, TIMES_USUAL * usual) ||
                (role_has(role, ROLE_OF_NAME) && may_be_common_name(words, cell, value.count)) ||
                !are_holders_unrelated(profile, stats, column, ranked.items[i]))
                continue;
            column_add_filler(&profile->columns[column], filler_hash(cell));
            if (role->traits & (ROLE_SHARED_BY_FEW | ROLE_HAS_DATES))
                add_everywhere(profile, stats, cell);
        }
        array_free(&ranked);
    }
    find_doubled_names(profile, stats);
}
