#include "matching/profile/fillers.h"

#include "matching/profile/guess.h"

#define MOST_FILLERS 8 /* in a column; the next commonest value shows what is usual there */
#define FEWEST_ROWS 5
#define TIMES_USUAL 4
#define VARIED 0.2 /* distinct values for each filled cell */
#define MOST_PAIRS 200
#define RELATED_SHARE 0.25 /* of the pairs of a value's rows, agreeing in another varied column */

/* Only a value that should belong to few entities gives itself away by its count. */
static bool is_shared_by_few(enum role role, const struct column_survey *column, uint32_t usual)
{
    switch (role) {
    case ROLE_FULL_NAME:
    case ROLE_BIRTH_DATE:
    case ROLE_ID_NUMBER:
    case ROLE_EMAIL:
    case ROLE_PHONE:
    case ROLE_MODEL:
    case ROLE_LONG_TEXT:
        return true;
    case ROLE_ADDRESS: /* a street without its house numbers is shared by many */
        return column->shares[SHAPE_LETTERS] < 0.3 || usual <= 2 + column->filled / 500;
    case ROLE_TEXT:
    case ROLE_CODE:
    case ROLE_DATE:
        return usual <= 2 + column->filled / 500;
    default:
        return false;
    }
}

static bool is_related_in(const struct column_survey *other, const u32_array *rows)
{
    uint32_t pairs = 0, agreeing = 0;
    for (size_t i = 1; i < min_size(rows->count, MOST_PAIRS); i++) {
        uint32_t a = rows->items[i - 1], b = rows->items[i];
        bool are_filled = survey_is_filled(other, a) && survey_is_filled(other, b);
        pairs += are_filled;
        agreeing += are_filled && other->row_values[a] == other->row_values[b];
    }
    return agreeing > 1 && agreeing >= RELATED_SHARE * pairs;
}

/* False also where no other column could show a relation. */
static bool are_holders_unrelated(const struct profile *profile, const struct survey *survey, uint32_t column,
                                  uint32_t value)
{
    u32_array rows = {0};
    for (uint32_t row = 0; row < survey->row_count; row++)
        if (survey->columns[column].row_values[row] == value)
            array_push(&rows, row);
    bool has_witness = false, is_related = false;
    for (uint32_t other = 0; other < survey->column_count && !is_related; other++) {
        enum role role = profile->columns[other].role;
        bool is_name = role_is_of_a_name(role) || role == ROLE_NAME;
        /* Where the filler itself stands in the other column too, its rows agree there for no good reason. */
        struct cell cell = survey_cell(&survey->columns[column], value);
        if (other == column || role == ROLE_NONE ||
            (!is_name && guess_variety(&survey->columns[other]) < VARIED) ||
            dictionary_find(&survey->columns[other].cells, cell.text, cell.length) != DICTIONARY_ABSENT)
            continue;
        has_witness = true;
        is_related = is_related_in(&survey->columns[other], &rows);
    }
    array_free(&rows);
    return has_witness && !is_related;
}

/* A filler of one column is a filler wherever it is among the commoner values, as in a column of given names.
 */
static void add_everywhere(struct profile *profile, const struct survey *survey, struct cell filler)
{
    for (uint32_t column = 0; column < survey->column_count; column++) {
        const struct column_survey *values = &survey->columns[column];
        uint32_t value = dictionary_find(&values->cells, filler.text, filler.length);
        if (value != DICTIONARY_ABSENT && values->values.items[value].count >= FEWEST_ROWS)
            column_add_filler(&profile->columns[column], (uint32_t)cell_hash(filler));
    }
}

/* Nobody has one word for both a given and a family name, let alone five people. */
static void find_doubled_names(struct profile *profile, const struct survey *survey)
{
    uint32_t given = profile_find_role(profile, ROLE_GIVEN_NAME),
             family = profile_find_role(profile, ROLE_FAMILY_NAME);
    if (max_u32(given, family) == profile->column_count)
        return;
    const struct column_survey *firsts = &survey->columns[given], *lasts = &survey->columns[family];
    uint32_t *doubled = memory_zeroed(firsts->values.count + 1, sizeof *doubled);
    for (uint32_t row = 0; row < survey->row_count; row++)
        if (survey_is_filled(firsts, row) && survey_is_filled(lasts, row))
            doubled[firsts->row_values[row]] += cells_identical(survey_cell(firsts, firsts->row_values[row]),
                                                                survey_cell(lasts, lasts->row_values[row]));
    for (uint32_t value = 0; value < firsts->values.count; value++)
        if (doubled[value] >= FEWEST_ROWS && 2 * doubled[value] > firsts->values.items[value].count &&
            are_holders_unrelated(profile, survey, given, value))
            add_everywhere(profile, survey, survey_cell(firsts, value));
    free(doubled);
}

void fillers_find(struct profile *profile, const struct survey *survey)
{
    for (uint32_t column = 0; column < survey->column_count; column++) {
        const struct column_survey *values = &survey->columns[column];
        enum role role = profile->columns[column].role;
        u32_array ranked = survey_rank_values(values);
        uint32_t usual =
            ranked.count > MOST_FILLERS ? values->values.items[ranked.items[MOST_FILLERS]].count : 0;
        for (size_t i = 0; i < MOST_FILLERS && usual && is_shared_by_few(role, values, usual); i++) {
            struct surveyed_value value = values->values.items[ranked.items[i]];
            struct cell cell = survey_cell(values, ranked.items[i]);
            if (value.is_filler || value.count < max_u32(FEWEST_ROWS, TIMES_USUAL * usual) ||
                !are_holders_unrelated(profile, survey, column, ranked.items[i]))
                continue;
            column_add_filler(&profile->columns[column], (uint32_t)cell_hash(cell));
            if (role != ROLE_TEXT && role != ROLE_CODE && role != ROLE_ADDRESS)
                add_everywhere(profile, survey, cell);
        }
        array_free(&ranked);
    }
    find_doubled_names(profile, survey);
}
