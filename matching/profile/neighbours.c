#include "matching/profile/neighbours.h"

#include <math.h>

#include "matching/profile/dependence.h"

#define GOES_WITH 0.4 /* of the way from chance to always */
#define ENOUGH_NAMES 50

static bool may_hold_names(const struct inference *inference, uint32_t column, enum shape shape)
{
    bool is_bare_name = inference_role(inference, column) == &name_role &&
                        inference->hints[column].role == &name_role && !inference->hints[column].entity;
    return (is_bare_name || inference_is_open(inference, column, &text_role)) &&
           inference_values(inference, column)->shapes[shape] > 0.8 &&
           column_share(inference_values(inference, column), &name_role) < 0.1;
}

void neighbours_find_names(struct inference *inference)
{
    bool is_personal =
        inference_has_birth_or_sex(inference) || inference_find_birth_dates(inference) < inference->count;
    bool has_contacts = inference_has(inference, &address_role) || inference_has(inference, &phone_role) ||
                        inference_has(inference, &email_role);
    for (uint32_t column = 0; column < inference->count && !inference_has_persons_name(inference); column++) {
        const struct column_stats *values = inference_values(inference, column);
        /* Some firms in any list have a name of one word, or a digit, or a word of their trade. */
        bool is_like_no_firm = values->filled >= ENOUGH_NAMES && values->shapes[SHAPE_NAME_WORDS] > 0.95 &&
                               column_share(values, &name_role) < 0.01 && values->mean_words < 3.2;
        if (may_hold_names(inference, column, SHAPE_NAME_WORDS) &&
            (is_personal || (has_contacts && is_like_no_firm))) {
            inference_assign(inference, column, &full_name_role);
        } else if (is_personal && may_hold_names(inference, column, SHAPE_NAME_WORD) &&
                   may_hold_names(inference, column + 1, SHAPE_NAME_WORD)) {
            bool has_fewer = inference_values(inference, column)->distinct <=
                             inference_values(inference, column + 1)->distinct;
            inference_assign(inference, column + !has_fewer, &given_name_role);
        }
    }
    if (inference_has(inference, &given_name_role) == inference_has(inference, &family_name_role))
        return;
    const struct role *known =
        inference_has(inference, &given_name_role) ? &given_name_role : &family_name_role;
    uint32_t at = profile_find_role(inference->profile, known), best = inference->count;
    for (uint32_t column = at - (at > 0) - (at > 1); column <= at + 2; column++)
        if (may_hold_names(inference, column, SHAPE_NAME_WORD) &&
            (best == inference->count ||
             inference_values(inference, column)->filled > 1.2 * inference_values(inference, best)->filled ||
             column + 1 == at))
            best = column;
    inference_assign(inference, best, known == &given_name_role ? &family_name_role : &given_name_role);
}

void neighbours_demote_second_names(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct role *role = inference_role(inference, column);
        uint32_t first = profile_find_role(inference->profile, role);
        bool follows_a_name = column && role_has(inference_role(inference, column - 1), ROLE_OF_NAME);
        bool is_guessed = !inference->hints[column].role;
        if (role == &none_role)
            continue;
        if (is_guessed && follows_a_name &&
            inference_values(inference, column)->shapes[SHAPE_INITIAL] > 0.6 && role != &sex_role)
            inference_assign(inference, column, &middle_name_role);
        else if (role_has(role, ROLE_OF_NAME) && first < column &&
                 (role == &full_name_role || (is_guessed && !follows_a_name)) &&
                 table_stats_filled_together(inference->stats, first, column) > 0.5)
            inference_assign(inference, column, &text_role);
    }
}

static bool holds_numbers_to(const struct inference *inference, uint32_t column, double least, double most)
{
    return inference_is_open(inference, column, &code_role) &&
           inference_values(inference, column)->shapes[SHAPE_NUMBER] > 0.9 &&
           inference_values(inference, column)->quartiles[3] >= least &&
           inference_values(inference, column)->quartiles[3] <= most;
}

void neighbours_find_births(struct inference *inference)
{
    if (!inference_has(inference, &birth_date_role) && !inference_has(inference, &birth_year_role))
        inference_assign(inference, inference_find_birth_dates(inference), &birth_date_role);
    for (uint32_t column = 0; column < inference->count; column++)
        if (!inference_has(inference, &birth_date_role) && !inference_has(inference, &birth_year_role) &&
            inference_is_open(inference, column, &code_role) &&
            inference_values(inference, column)->shapes[SHAPE_YEAR] > 0.9 &&
            column_has_old_dates(inference_values(inference, column)))
            inference_assign(inference, column, &birth_year_role);
    /* Three quarters of all months lie below about 10, and of all days below about 24. */
    uint32_t year = profile_find_role(inference->profile, &birth_year_role);
    for (uint32_t column = year - min_u32(year, 2); column <= year + 2 && year < inference->count; column++) {
        if (!inference_has(inference, &birth_month_role) && holds_numbers_to(inference, column, 8, 11))
            inference_assign(inference, column, &birth_month_role);
        if (!inference_has(inference, &birth_day_role) && holds_numbers_to(inference, column, 20, 27))
            inference_assign(inference, column, &birth_day_role);
    }
}

static bool is_coordinate(const struct inference *inference, uint32_t column)
{
    return inference_is_open(inference, column, &number_role) &&
           inference_values(inference, column)->shapes[SHAPE_COORDINATE] > 0.3;
}

/* Whether its header has a word that most others lack, as "wages" has and "column 7" has not. */
static bool has_own_word(const struct inference *inference, uint32_t column)
{
    uint32_t word = inference->hints[column].stray_word, sharing = 0;
    for (uint32_t other = 0; other < inference->count; other++)
        sharing += inference->hints[other].stray_word == word;
    return word && 2 * sharing <= inference->count;
}

/* Any five digits look like a postcode, and any word like a town. So under a header that may say otherwise,
 * the values must go with those of another area. */
static bool may_be_area(const struct inference *inference, uint32_t column)
{
    for (uint32_t other = 0; other < inference->count && has_own_word(inference, column); other++) {
        const struct role *role = inference_role(inference, other);
        if ((role == &city_role || role == &region_role || role == &postcode_role) &&
            fmax(column_foretelling(inference->stats, column, other),
                 column_foretelling(inference->stats, other, column)) >= GOES_WITH)
            return true;
    }
    return !has_own_word(inference, column);
}

void neighbours_find_address_parts(struct inference *inference)
{
    bool has_place = inference_has(inference, &address_role) || inference_has(inference, &city_role) ||
                     inference_has(inference, &region_role);
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_stats *values = inference_values(inference, column);
        if (is_coordinate(inference, column) && is_coordinate(inference, column + 1)) {
            inference_assign(inference, column, &latitude_role);
            inference_assign(inference, column + 1, &longitude_role);
        } else if (inference_is_open(inference, column, &code_role) &&
                   column_share(values, &postcode_role) > 0.8 && values->shapes[SHAPE_YEAR] < 0.8 &&
                   (has_place || values->mean_length > 4.5) &&
                   (values->shapes[SHAPE_DIGITS] < 0.5 || may_be_area(inference, column))) {
            inference_assign(inference, column, &postcode_role);
        }
    }
    for (uint32_t column = 1; column < inference->count && has_place && !inference_has(inference, &city_role);
         column++) {
        const struct role *before = inference_role(inference, column - 1),
                          *after = inference_role(inference, column + 1);
        if ((inference_is_open(inference, column, &text_role) ||
             inference_is_open(inference, column, &category_role)) &&
            inference_values(inference, column)->mean_words < 3 && after != &text_role &&
            (role_has(before, ROLE_OF_ADDRESS) || after == &region_role || after == &postcode_role) &&
            may_be_area(inference, column))
            inference_assign(inference, column, &city_role);
    }
}

void neighbours_find_house_numbers(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++)
        if ((inference_role(inference, column + 1) == &address_role ||
             inference_role(inference, column - 1) == &address_role) &&
            holds_numbers_to(inference, column, 10, 20000) &&
            inference_values(inference, column)->shapes[SHAPE_YEAR] < 0.8)
            inference_assign(inference, column, &house_number_role);
}

void neighbours_find_label(struct inference *inference)
{
    /* A name that most rows lack is not what they are about. */
    for (uint32_t column = 0; column < inference->count && !inference_has_persons_name(inference) &&
                              !inference_is_common(inference, &name_role);
         column++)
        if (inference_role(inference, column) == &name_role)
            inference_assign(inference, column, &text_role);
    for (uint32_t column = 0; column < inference->count; column++)
        if (!inference_has(inference, &name_role) && !inference_has_persons_name(inference) &&
            !inference_has_birth_or_sex(inference) && inference_is_open(inference, column, &text_role) &&
            column_variety(inference_values(inference, column)) > 0.2 &&
            2 * inference_values(inference, column)->filled > inference->stats->row_count &&
            (inference_values(inference, column)->mean_words >= 1.5 || inference->count == 1))
            inference_assign(inference, column, &name_role);
}
