#include "matching/profile/guess.h"

#include <math.h>

#define ENOUGH_VALUES 20
#define LONG_TEXT_WORDS 14
#define MOST_CATEGORIES 40
#define OLD_BEFORE_YEAR 2000 /* a quarter of all births are; the dates of visits and orders are later */
/* The lists know only the commonest names, so this share of listed ones is plenty. */
#define LISTED_NAMES 0.15

static bool lies_within(const struct column_survey *column, double least, double most)
{
    return column->shares[SHAPE_NUMBER] > 0.7 && column->quartiles[1] >= least &&
           column->quartiles[3] <= most;
}

static bool is_category(const struct column_survey *column)
{
    return column->distinct <= MOST_CATEGORIES && column->filled >= 10 * column->distinct;
}

bool guess_confirms(struct hint hint, const struct column_survey *column)
{
    const double *shares = column->shares;
    if (hint.role == ROLE_COUNT || !column->filled)
        return hint.role != ROLE_COUNT;
    if (shares[SHAPE_EMAIL] > 0.6)
        return hint.role == ROLE_EMAIL || hint.role == ROLE_NONE || hint.role == ROLE_TEXT;
    switch (hint.role) {
    case ROLE_GIVEN_NAME:
    case ROLE_MIDDLE_NAME:
    case ROLE_FAMILY_NAME:
    case ROLE_FULL_NAME:
        return shares[SHAPE_LETTERS] > 0.6 && column->mean_words < 7 && shares[SHAPE_ORGANISATION] < 0.4 &&
               shares[SHAPE_SEX] < 0.7;
    case ROLE_BIRTH_DATE:
        return shares[SHAPE_ANY_DATE] > 0.5;
    case ROLE_DATE:
        return shares[SHAPE_DATE] > 0.6 && shares[SHAPE_TIMESTAMP] <= 0.5;
    case ROLE_BIRTH_YEAR:
        return lies_within(column, 0, 2040);
    case ROLE_BIRTH_MONTH:
        return column->distinct <= MOST_CATEGORIES;
    case ROLE_BIRTH_DAY:
        return lies_within(column, 1, 31);
    case ROLE_AGE:
        return lies_within(column, 0, 120);
    case ROLE_SEX:
    case ROLE_HONORIFIC:
    case ROLE_SUFFIX:
        return column->distinct <= MOST_CATEGORIES / 2 || shares[SHAPE_SEX] + shares[SHAPE_TITLE] > 0.7;
    case ROLE_EMAIL:
        return shares[SHAPE_EMAIL] > 0.2;
    case ROLE_PHONE:
        return shares[SHAPE_LETTERS] < 0.5 && column->mean_length >= 6 && shares[SHAPE_STREET] < 0.5;
    case ROLE_ID_NUMBER:
        return shares[SHAPE_LETTERS] < 0.5 && !is_category(column);
    case ROLE_HOUSE_NUMBER:
    case ROLE_POSTCODE:
        return shares[SHAPE_LETTERS] < 0.5 && column->mean_words < 3;
    case ROLE_LATITUDE:
    case ROLE_LONGITUDE:
        return lies_within(column, -180, 180);
    case ROLE_NUMBER:
        return shares[SHAPE_NUMBER] > 0.7;
    case ROLE_CATEGORY:
        return column->mean_words < 5;
    case ROLE_LONG_TEXT:
        return column->mean_words >= 3;
    case ROLE_NAME:
        return shares[SHAPE_CODE] < 0.5 && shares[SHAPE_TITLE] < 0.5;
    case ROLE_ADDRESS:
    case ROLE_CITY:
    case ROLE_TEXT:
        return shares[SHAPE_DIGITS] < 0.5 && column->mean_words < LONG_TEXT_WORDS;
    default:
        return true;
    }
}

bool guess_holds_births(const struct column_survey *column)
{
    return column->quartiles[1] < OLD_BEFORE_YEAR;
}

/* The number at the end of the cell, as in "c1007". */
static uint32_t last_number(struct cell cell)
{
    uint32_t digits = 0;
    while (digits < min_u32(cell.length, 9) && is_digit(cell.text[cell.length - 1 - digits]))
        digits++;
    return cell_number((struct cell){cell.text + cell.length - digits, digits});
}

/* No value repeats, and the values either count the rows or are too long for anyone to type. */
static bool is_row_key(const struct column_survey *column, uint32_t all_rows)
{
    if (column->filled < ENOUGH_VALUES || column->distinct < column->filled ||
        column->shares[SHAPE_LETTERS] > 0.1)
        return false;
    uint32_t least = UINT32_MAX, most = 0, hashes = 0;
    for (uint32_t value = 0; value < column->values.count; value++) {
        struct cell cell = survey_cell(column, value);
        least = min_u32(least, last_number(cell));
        most = max_u32(most, last_number(cell));
        hashes += cell.length >= 32 && strspn(cell.text, "0123456789abcdef ") == cell.length;
    }
    return hashes == column->distinct || (column->mean_words < 4 && most - least >= column->filled / 2 &&
                                          most - least <= 4 * (uint64_t)all_rows);
}

static enum role guess_among_numbers(const struct column_survey *column)
{
    const double *shares = column->shares;
    if (shares[SHAPE_PHONE] > 0.5)
        return ROLE_PHONE;
    /* A number that no two rows share may as well be an account's or an order's. */
    bool repeats = column->distinct < column->filled || column->filled < ENOUGH_VALUES;
    if (shares[SHAPE_ID_NUMBER] > 0.7 && guess_variety(column) > 0.3 && (repeats || column->mean_words > 2))
        return ROLE_ID_NUMBER;
    if (shares[SHAPE_NUMBER] > 0.8 && shares[SHAPE_DECIMAL] > 0.2)
        return ROLE_NUMBER;
    return ROLE_CODE;
}

static enum role guess_among_words(const struct column_survey *column)
{
    const double *shares = column->shares;
    double given = shares[SHAPE_GIVEN_NAME], family = shares[SHAPE_FAMILY_NAME];
    if (column->mean_words >= LONG_TEXT_WORDS)
        return ROLE_LONG_TEXT;
    if (shares[SHAPE_SEX] > 0.8)
        return ROLE_SEX;
    if (shares[SHAPE_TITLE] > 0.7)
        return ROLE_HONORIFIC;
    if (shares[SHAPE_STREET] > 0.5)
        return ROLE_ADDRESS;
    if (shares[SHAPE_REGION] > 0.7)
        return ROLE_REGION;
    if (is_category(column))
        return ROLE_CATEGORY;
    if (shares[SHAPE_ORGANISATION] > 0.25)
        return ROLE_NAME;
    if (shares[SHAPE_NAME_WORDS] > 0.75 && given + family > 3 * LISTED_NAMES && given > LISTED_NAMES &&
        column->mean_length > 10)
        return ROLE_FULL_NAME;
    if (column->mean_words < 2.2 && fmax(given, family) > LISTED_NAMES)
        return given > family ? ROLE_GIVEN_NAME : ROLE_FAMILY_NAME;
    return ROLE_TEXT;
}

enum role guess_role(const struct column_survey *column, uint32_t all_rows)
{
    const double *shares = column->shares;
    if (shares[SHAPE_EMAIL] > 0.6)
        return ROLE_EMAIL;
    if (shares[SHAPE_TIMESTAMP] > 0.5)
        return ROLE_NONE;
    if (shares[SHAPE_DATE] > 0.6)
        return ROLE_DATE;
    if (is_row_key(column, all_rows))
        return ROLE_NONE;
    if (shares[SHAPE_CODE] > 0.5 || shares[SHAPE_POSTCODE] > 0.7)
        return guess_among_numbers(column);
    return column->filled ? guess_among_words(column) : ROLE_TEXT;
}
