#include "matching/profile/roles.h"

#include <math.h>

#include "matching/profile/guess.h"

#define SETTLED_VALUES 1000
#define SELDOM 0.05 /* two columns filled together no more often than this stand in for each other */
#define FEWEST_MIXED_COLUMNS 3
#define COMMON 0.4
#define ENOUGH_NAMES 50
#define FEWEST_TO_TELL 10 /* distinct values */

struct inference {
    struct profile *profile;
    const struct survey *survey;
    struct hint *hints; /* ROLE_COUNT where the values alone have spoken */
    uint32_t count;     /* of columns; also stands for "no column" */
};

static enum role role_of(const struct inference *inference, uint32_t column)
{
    return column < inference->count ? inference->profile->columns[column].role : ROLE_COUNT;
}

static const struct column_survey *values_of(const struct inference *inference, uint32_t column)
{
    return &inference->survey->columns[column];
}

static bool has(const struct inference *inference, enum role role)
{
    return profile_has(inference->profile, role);
}

static void assign(struct inference *inference, uint32_t column, enum role role)
{
    if (column < inference->count && !inference->profile->columns[column].settled)
        inference->profile->columns[column].role = role;
}

/* Whether the column has this role by its values alone, and so may yet get a better one. */
static bool is_open(const struct inference *inference, uint32_t column, enum role role)
{
    return role_of(inference, column) == role && !inference->profile->columns[column].settled &&
           inference->hints[column].role == ROLE_COUNT && values_of(inference, column)->filled;
}

static double share_filled(const struct inference *inference, enum role role)
{
    uint32_t filled = 0;
    for (uint32_t column = 0; column < inference->count; column++)
        filled += role_of(inference, column) == role ? values_of(inference, column)->filled : 0;
    return (double)filled / max_u32(inference->survey->row_count, 1);
}

/* Whether a fair share of the rows have a value with the role. */
static bool is_common(const struct inference *inference, enum role role)
{
    return share_filled(inference, role) >= COMMON;
}

static void guess_each(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_survey *values = values_of(inference, column);
        struct hint *hint = &inference->hints[column];
        enum role guess = guess_role(values, inference->survey->all_rows);
        /* A bare "name" may be anyone's or anything's. */
        if (hint->role == ROLE_NAME && !hint->entity &&
            (guess == ROLE_FULL_NAME || guess == ROLE_GIVEN_NAME || guess == ROLE_FAMILY_NAME))
            hint->role = values->mean_words < 1.5 ? guess : ROLE_FULL_NAME;
        if (hint->role == ROLE_BIRTH_DATE && values->shares[SHAPE_YEAR] > 0.9)
            hint->role = ROLE_BIRTH_YEAR;
        if (!guess_confirms(*hint, values))
            *hint = (struct hint){ROLE_COUNT, ENTITY_UNKNOWN};
        assign(inference, column, hint->role == ROLE_COUNT ? guess : hint->role);
    }
}

static bool are_copies(const struct inference *inference, uint32_t a, uint32_t b)
{
    const struct column_survey *x = values_of(inference, a), *y = values_of(inference, b);
    return x->distinct >= FEWEST_TO_TELL && x->distinct == y->distinct &&
           x->cells.entries.text.size == y->cells.entries.text.size &&
           !memcmp(x->row_values, y->row_values, inference->survey->row_count * sizeof *x->row_values) &&
           !memcmp(x->cells.entries.text.bytes, y->cells.entries.text.bytes, x->cells.entries.text.size);
}

/* Of two columns with the same values, the one that has a telling header stays. */
static void drop_copies(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++)
        for (uint32_t other = 0; other < column && role_of(inference, column) != ROLE_NONE; other++)
            if (role_of(inference, other) != ROLE_NONE && are_copies(inference, other, column))
                assign(inference,
                       inference->hints[other].role == ROLE_COUNT &&
                               inference->hints[column].role != ROLE_COUNT
                           ? other
                           : column,
                       ROLE_NONE);
}

/* Where each row lays its values out in its own way, a column has numbers in some rows and words in others.
 */
static void find_mixed(struct inference *inference)
{
    uint32_t filled = 0, mixed = 0;
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_survey *values = values_of(inference, column);
        double digits = values->shares[SHAPE_DIGITS], letters = values->shares[SHAPE_LETTERS];
        filled += values->filled > 0;
        mixed += values->filled >= 20 && digits > 0.1 && digits < 0.85 &&
                 letters + (1 - digits - letters) / 2 > 0.15 && inference->hints[column].role == ROLE_COUNT;
    }
    for (uint32_t column = 0; column < inference->count; column++)
        if (mixed >= FEWEST_MIXED_COLUMNS && 2 * mixed >= filled &&
            inference->hints[column].role == ROLE_COUNT && role_of(inference, column) != ROLE_NONE)
            assign(inference, column, ROLE_MIXED);
}

static uint32_t find_birth_dates(const struct inference *inference)
{
    uint32_t oldest = inference->count;
    for (uint32_t column = 0; column < inference->count; column++)
        if (is_open(inference, column, ROLE_DATE) && guess_holds_births(values_of(inference, column)) &&
            (oldest == inference->count ||
             values_of(inference, column)->quartiles[2] < values_of(inference, oldest)->quartiles[2]))
            oldest = column;
    return oldest;
}

static bool has_birth_or_sex(const struct inference *inference)
{
    return has(inference, ROLE_SEX) || has(inference, ROLE_BIRTH_DATE) || has(inference, ROLE_BIRTH_YEAR) ||
           has(inference, ROLE_AGE);
}

static bool has_persons_name(const struct inference *inference)
{
    return share_filled(inference, ROLE_FULL_NAME) +
               fmax(share_filled(inference, ROLE_GIVEN_NAME), share_filled(inference, ROLE_FAMILY_NAME)) >=
           COMMON;
}

static bool may_hold_names(const struct inference *inference, uint32_t column, enum shape shape)
{
    bool is_bare_name = role_of(inference, column) == ROLE_NAME &&
                        inference->hints[column].role == ROLE_NAME && !inference->hints[column].entity;
    return (is_bare_name || is_open(inference, column, ROLE_TEXT)) &&
           values_of(inference, column)->shares[shape] > 0.8 &&
           values_of(inference, column)->shares[SHAPE_ORGANISATION] < 0.1;
}

/* Names that the lists do not know are told by their shape, beside a birth, a sex or the other half of a
 * name. */
static void find_unlisted_names(struct inference *inference)
{
    bool is_personal = has_birth_or_sex(inference) || find_birth_dates(inference) < inference->count;
    bool has_contacts =
        has(inference, ROLE_ADDRESS) || has(inference, ROLE_PHONE) || has(inference, ROLE_EMAIL);
    for (uint32_t column = 0; column < inference->count && !has_persons_name(inference); column++) {
        const struct column_survey *values = values_of(inference, column);
        /* Some firms in any list have a name of one word, or a digit, or a word of their trade. */
        bool is_like_no_firm = values->filled >= ENOUGH_NAMES && values->shares[SHAPE_NAME_WORDS] > 0.95 &&
                               values->shares[SHAPE_ORGANISATION] < 0.01 && values->mean_words < 3.2;
        if (may_hold_names(inference, column, SHAPE_NAME_WORDS) &&
            (is_personal || (has_contacts && is_like_no_firm))) {
            assign(inference, column, ROLE_FULL_NAME);
        } else if (is_personal && may_hold_names(inference, column, SHAPE_NAME_WORD) &&
                   may_hold_names(inference, column + 1, SHAPE_NAME_WORD)) {
            bool has_fewer =
                values_of(inference, column)->distinct <= values_of(inference, column + 1)->distinct;
            assign(inference, column + !has_fewer, ROLE_GIVEN_NAME);
        }
    }
    if (has(inference, ROLE_GIVEN_NAME) == has(inference, ROLE_FAMILY_NAME))
        return;
    enum role known = has(inference, ROLE_GIVEN_NAME) ? ROLE_GIVEN_NAME : ROLE_FAMILY_NAME;
    uint32_t at = profile_find_role(inference->profile, known), best = inference->count;
    for (uint32_t column = at - (at > 0) - (at > 1); column <= at + 2; column++)
        if (may_hold_names(inference, column, SHAPE_NAME_WORD) &&
            (best == inference->count ||
             values_of(inference, column)->filled > 1.2 * values_of(inference, best)->filled ||
             column + 1 == at))
            best = column;
    assign(inference, best, known == ROLE_GIVEN_NAME ? ROLE_FAMILY_NAME : ROLE_GIVEN_NAME);
}

/* A second column of names that are there along with the first holds middle names, or someone else's. */
static void demote_second_names(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++) {
        enum role role = role_of(inference, column);
        uint32_t first = profile_find_role(inference->profile, role);
        bool follows_a_name = column && role_is_of_a_name(role_of(inference, column - 1));
        bool is_guessed = inference->hints[column].role == ROLE_COUNT;
        if (is_guessed && follows_a_name && values_of(inference, column)->shares[SHAPE_INITIAL] > 0.6 &&
            role != ROLE_SEX)
            assign(inference, column, ROLE_MIDDLE_NAME);
        else if (role_is_of_a_name(role) && first < column &&
                 (role == ROLE_FULL_NAME || (is_guessed && !follows_a_name)) &&
                 survey_filled_together(inference->survey, first, column) > 0.5)
            assign(inference, column, ROLE_TEXT);
    }
}

static bool holds_numbers_to(const struct inference *inference, uint32_t column, double least, double most)
{
    return is_open(inference, column, ROLE_CODE) &&
           values_of(inference, column)->shares[SHAPE_NUMBER] > 0.9 &&
           values_of(inference, column)->quartiles[3] >= least &&
           values_of(inference, column)->quartiles[3] <= most;
}

static void find_births(struct inference *inference)
{
    if (!has(inference, ROLE_BIRTH_DATE) && !has(inference, ROLE_BIRTH_YEAR))
        assign(inference, find_birth_dates(inference), ROLE_BIRTH_DATE);
    for (uint32_t column = 0; column < inference->count; column++)
        if (!has(inference, ROLE_BIRTH_DATE) && !has(inference, ROLE_BIRTH_YEAR) &&
            is_open(inference, column, ROLE_CODE) && values_of(inference, column)->shares[SHAPE_YEAR] > 0.9 &&
            guess_holds_births(values_of(inference, column)))
            assign(inference, column, ROLE_BIRTH_YEAR);
    /* Three quarters of all months lie below about 10, and of all days below about 24. */
    uint32_t year = profile_find_role(inference->profile, ROLE_BIRTH_YEAR);
    for (uint32_t column = year - min_u32(year, 2); column <= year + 2 && year < inference->count; column++) {
        if (!has(inference, ROLE_BIRTH_MONTH) && holds_numbers_to(inference, column, 8, 11))
            assign(inference, column, ROLE_BIRTH_MONTH);
        if (!has(inference, ROLE_BIRTH_DAY) && holds_numbers_to(inference, column, 20, 27))
            assign(inference, column, ROLE_BIRTH_DAY);
    }
}

static bool is_coordinate(const struct inference *inference, uint32_t column)
{
    return is_open(inference, column, ROLE_NUMBER) &&
           values_of(inference, column)->shares[SHAPE_COORDINATE] > 0.3;
}

static void find_address_parts(struct inference *inference)
{
    bool has_place = has(inference, ROLE_ADDRESS) || has(inference, ROLE_CITY) || has(inference, ROLE_REGION);
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_survey *values = values_of(inference, column);
        bool is_by_street =
            role_of(inference, column + 1) == ROLE_ADDRESS || role_of(inference, column - 1) == ROLE_ADDRESS;
        if (is_coordinate(inference, column) && is_coordinate(inference, column + 1)) {
            assign(inference, column, ROLE_LATITUDE);
            assign(inference, column + 1, ROLE_LONGITUDE);
        } else if (is_open(inference, column, ROLE_CODE) && values->shares[SHAPE_POSTCODE] > 0.8 &&
                   values->shares[SHAPE_YEAR] < 0.8 && (has_place || values->mean_length > 4.5)) {
            assign(inference, column, ROLE_POSTCODE);
        } else if (is_by_street && holds_numbers_to(inference, column, 10, 20000)) {
            assign(inference, column, ROLE_HOUSE_NUMBER);
        }
    }
    for (uint32_t column = 1; column < inference->count && has_place && !has(inference, ROLE_CITY);
         column++) {
        enum role before = role_of(inference, column - 1), after = role_of(inference, column + 1);
        if ((is_open(inference, column, ROLE_TEXT) || is_open(inference, column, ROLE_CATEGORY)) &&
            values_of(inference, column)->mean_words < 3 && after != ROLE_TEXT &&
            (role_is_of_an_address(before) || after == ROLE_REGION || after == ROLE_POSTCODE))
            assign(inference, column, ROLE_CITY);
    }
}

/* The most varied column with the role. */
static uint32_t find_main(const struct inference *inference, enum role role)
{
    uint32_t best = inference->count;
    for (uint32_t column = 0; column < inference->count; column++)
        if (role_of(inference, column) == role &&
            (best == inference->count ||
             values_of(inference, column)->distinct > 1.3 * values_of(inference, best)->distinct))
            best = column;
    return best;
}

static bool is_about_people(const struct inference *inference)
{
    uint32_t name = find_main(inference, ROLE_NAME), person = find_main(inference, ROLE_FULL_NAME);
    if (has_birth_or_sex(inference) ||
        (is_common(inference, ROLE_GIVEN_NAME) && has(inference, ROLE_FAMILY_NAME)))
        return true;
    if (!is_common(inference, ROLE_FULL_NAME) && is_common(inference, ROLE_NAME))
        return false;
    if (name == inference->count || person == inference->count)
        return name == inference->count && has_persons_name(inference);
    /* A firm with its contact, or a person with an employer? The row is about what varies more. */
    double names = values_of(inference, name)->distinct, people = values_of(inference, person)->distinct;
    return inference->hints[name].entity != ENTITY_THING && people > (name < person ? 1.5 : 0.7) * names;
}

static enum entity infer_entity(const struct inference *inference)
{
    bool has_address = has(inference, ROLE_ADDRESS);
    if (is_about_people(inference)) {
        bool has_individual = has(inference, ROLE_GIVEN_NAME) || has(inference, ROLE_FULL_NAME) ||
                              has_birth_or_sex(inference) || has(inference, ROLE_ID_NUMBER) ||
                              find_birth_dates(inference) < inference->count;
        return has_address && !has_individual ? ENTITY_HOUSEHOLD : ENTITY_PERSON;
    }
    uint32_t name = find_main(inference, ROLE_NAME);
    if (name == inference->count && has(inference, ROLE_EMAIL))
        return ENTITY_PERSON;
    if (name == inference->count)
        return has_address ? ENTITY_ADDRESS : ENTITY_THING;
    bool is_placed = has_address || has(inference, ROLE_PHONE) || has(inference, ROLE_CITY) ||
                     has(inference, ROLE_POSTCODE) || has(inference, ROLE_LATITUDE);
    if (inference->hints[name].entity)
        return inference->hints[name].entity;
    return is_placed || values_of(inference, name)->shares[SHAPE_ORGANISATION] > 0.25 ? ENTITY_ORGANISATION
                                                                                      : ENTITY_THING;
}

/* Where nothing names the rows, the first varied column of short text does. */
static void find_unlisted_label(struct inference *inference)
{
    /* A name that most rows lack is not what they are about. */
    for (uint32_t column = 0;
         column < inference->count && !has_persons_name(inference) && !is_common(inference, ROLE_NAME);
         column++)
        if (role_of(inference, column) == ROLE_NAME)
            assign(inference, column, ROLE_TEXT);
    for (uint32_t column = 0; column < inference->count; column++)
        if (!has(inference, ROLE_NAME) && !has_persons_name(inference) && !has_birth_or_sex(inference) &&
            is_open(inference, column, ROLE_TEXT) && guess_variety(values_of(inference, column)) > 0.2 &&
            2 * values_of(inference, column)->filled > inference->survey->row_count &&
            (values_of(inference, column)->mean_words >= 1.5 || inference->count == 1))
            assign(inference, column, ROLE_NAME);
}

/* Names other than the entity's own describe it, as an employer or a contact does. */
static void fit_to_entity(struct inference *inference)
{
    enum entity entity = inference->profile->entity;
    bool is_people = entity == ENTITY_PERSON || entity == ENTITY_HOUSEHOLD;
    uint32_t own = find_main(inference, !is_people                         ? ROLE_NAME
                                        : has(inference, ROLE_FAMILY_NAME) ? ROLE_FAMILY_NAME
                                                                           : ROLE_FULL_NAME);
    if (own == inference->count && entity != ENTITY_ADDRESS) {
        /* The user's --entity may say that the names found are the other sort. */
        own = find_main(inference, is_people ? ROLE_NAME : ROLE_FULL_NAME);
        if (inference->profile->entity_settled)
            assign(inference, own, is_people ? ROLE_FULL_NAME : ROLE_NAME);
    }
    for (uint32_t column = 0; column < inference->count; column++) {
        enum role role = role_of(inference, column);
        bool is_other_name = role == ROLE_NAME ? column != own : role_is_of_a_name(role) && !is_people;
        if (is_other_name && (role != ROLE_NAME || own == inference->count ||
                              survey_filled_together(inference->survey, own, column) > 0.3))
            assign(inference, column, ROLE_TEXT);
        if (!is_people && is_open(inference, column, ROLE_ID_NUMBER))
            assign(inference, column, ROLE_CODE);
    }
}

static bool can_stand_in(enum role role)
{
    return role == ROLE_ADDRESS || role == ROLE_CITY || role == ROLE_REGION || role == ROLE_NAME;
}

static void finish_column(struct inference *inference, uint32_t number)
{
    struct column *column = &inference->profile->columns[number];
    const struct column_survey *values = values_of(inference, number);
    double month_first = values->shares[SHAPE_MONTH_FIRST], day_first = values->shares[SHAPE_DAY_FIRST];
    if ((column->role == ROLE_BIRTH_DATE || column->role == ROLE_DATE) &&
        (month_first > 2 * day_first || day_first > month_first))
        column->month_first = month_first > day_first;
    column->joins = number;
    for (uint32_t other = 0; other < number && can_stand_in(column->role) && column->joins == number; other++)
        if (role_of(inference, other) == column->role && inference->profile->columns[other].joins == other &&
            survey_filled_together(inference->survey, other, number) <= SELDOM)
            column->joins = other;
    column->settled |= (uint64_t)values->filled * inference->survey->all_rows >=
                       (uint64_t)SETTLED_VALUES * max_u32(inference->survey->row_count, 1);
}

void roles_infer(struct profile *profile, const struct survey *survey, const struct words *words)
{
    struct inference inference = {profile, survey,
                                  memory_zeroed(profile->column_count + 1, sizeof *inference.hints),
                                  profile->column_count};
    headers_read(profile, words, inference.hints);
    guess_each(&inference);
    drop_copies(&inference);
    find_mixed(&inference);
    find_unlisted_names(&inference);
    demote_second_names(&inference);
    find_unlisted_label(&inference);
    find_address_parts(&inference);
    if (!profile->entity_settled)
        profile->entity = infer_entity(&inference);
    if (profile->entity == ENTITY_PERSON)
        find_births(&inference);
    fit_to_entity(&inference);
    for (uint32_t column = 0; column < profile->column_count; column++)
        finish_column(&inference, column);
    profile->entity_settled |= survey->all_rows >= SETTLED_VALUES;
    free(inference.hints);
}
