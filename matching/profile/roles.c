#include "matching/profile/roles.h"

#include <math.h>

#include "matching/profile/bearer.h"
#include "matching/profile/dependence.h"
#include "matching/profile/subjects.h"

#define SETTLED_VALUES 1000
#define FEWEST_MIXED_COLUMNS 3
#define SOME_WITH_SEVERAL 0.02 /* of a column's addresses */
#define SOME_FIRMS 0.03        /* of its names */
#define SOME_PEOPLE 0.15
#define GOES_WITH 0.4 /* of the way from chance to always */
#define ENOUGH_NAMES 50
#define FEWEST_TO_TELL 10 /* distinct values */

struct inference {
    struct profile *profile;
    const struct table_stats *stats;
    struct hint *hints; /* NULL where the values alone have spoken */
    uint32_t count;     /* of columns; also stands for "no column" */
};

/* The columns of other subjects have no say. A role that `refine` has given counts as the one that it took
 * the place of. */
static const struct role *role_of(const struct inference *inference, uint32_t column)
{
    if (column >= inference->count)
        return NULL;
    const struct column *about = &inference->profile->columns[column];
    if (about->subject != SUBJECT_ENTITY)
        return &none_role;
    if (about->role == &party_name_role)
        return inference->profile->entity == ENTITY_ORGANISATION ? &name_role : &full_name_role;
    return about->role == &addresses_role ? &address_role : about->role;
}

static const struct column_stats *values_of(const struct inference *inference, uint32_t column)
{
    return &inference->stats->columns[column];
}

static bool has(const struct inference *inference, const struct role *role)
{
    uint32_t column = 0;
    while (column < inference->count && role_of(inference, column) != role)
        column++;
    return column < inference->count;
}

static void assign(struct inference *inference, uint32_t column, const struct role *role)
{
    if (column < inference->count && !inference->profile->columns[column].settled)
        inference->profile->columns[column].role = role;
}

/* Whether the column has this role by its values alone, and so may yet get a better one. */
static bool is_open(const struct inference *inference, uint32_t column, const struct role *role)
{
    return role_of(inference, column) == role && !inference->profile->columns[column].settled &&
           !inference->hints[column].role && values_of(inference, column)->filled;
}

static double share_filled(const struct inference *inference, const struct role *role)
{
    uint32_t filled = 0;
    for (uint32_t column = 0; column < inference->count; column++)
        filled += role_of(inference, column) == role ? values_of(inference, column)->filled : 0;
    return (double)filled / max_u32(inference->stats->row_count, 1);
}

/* Whether a fair share of the rows have a value with the role. */
static bool is_common(const struct inference *inference, const struct role *role)
{
    return share_filled(inference, role) >= COMMONLY_FILLED;
}

/* The most specific role that the values show alone. */
static const struct role *guess_role(const struct column_stats *column)
{
    const struct role *best = &text_role;
    for (size_t i = 0; i < ROLE_COUNT && column->filled; i++)
        if (all_roles[i]->specificity > best->specificity && all_roles[i]->recognises(column))
            best = all_roles[i];
    return best;
}

/* Whether the values leave a header's suggestion standing. */
static bool confirms(const struct role *suggested, const struct role *guess,
                     const struct column_stats *column)
{
    if (!suggested || !column->filled)
        return suggested;
    if (guess->traits & ROLE_UNMISTAKABLE)
        return suggested == guess || suggested == &none_role || suggested == &text_role;
    return !suggested->fits || suggested->fits(column);
}

/* A former address is the address where there is no other, and so it is with an alias. */
static void settle_further_values(struct inference *inference)
{
    bool has_address = false, has_name = false;
    for (const struct hint *hint = inference->hints; hint < inference->hints + inference->count; hint++) {
        has_address |= hint->role == &address_role && !hint->is_former;
        has_name |= role_has(hint->role, ROLE_NAMES);
    }
    for (struct hint *hint = inference->hints; hint < inference->hints + inference->count; hint++) {
        if (has_address && hint->is_former && role_has(hint->role, ROLE_OF_ADDRESS))
            hint->role =
                hint->role == &address_role ? &former_address_role : &none_role; /* a town says little */
        if (!has_name && hint->role == &alias_role)
            hint->role = &name_role;
    }
}

static void guess_each(struct inference *inference)
{
    settle_further_values(inference);
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_stats *values = values_of(inference, column);
        struct hint *hint = &inference->hints[column];
        const struct role *guess = guess_role(values);
        /* A bare "name" may be anyone's or anything's. */
        if (hint->role == &name_role && !hint->entity &&
            (guess == &full_name_role || guess == &given_name_role || guess == &family_name_role))
            hint->role = values->mean_words < 1.5 ? guess : &full_name_role;
        if (hint->role == &birth_date_role && values->shapes[SHAPE_YEAR] > 0.9)
            hint->role = &birth_year_role;
        if (!confirms(hint->role, guess, values))
            *hint = (struct hint){
                .subject = hint->subject, .qualifier = hint->qualifier, .stray_word = hint->stray_word};
        assign(inference, column, !hint->role ? guess : hint->role);
    }
}

static bool are_copies(const struct inference *inference, uint32_t a, uint32_t b)
{
    const struct column_stats *x = values_of(inference, a), *y = values_of(inference, b);
    return x->distinct >= FEWEST_TO_TELL && x->distinct == y->distinct &&
           x->cells.entries.text.size == y->cells.entries.text.size &&
           !memcmp(x->row_values, y->row_values, inference->stats->row_count * sizeof *x->row_values) &&
           !memcmp(x->cells.entries.text.bytes, y->cells.entries.text.bytes, x->cells.entries.text.size);
}

/* Of two columns with the same values, the one that has a telling header stays. */
static void drop_copies(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++)
        for (uint32_t other = 0; other < column && role_of(inference, column) != &none_role; other++)
            if (role_of(inference, other) != &none_role && are_copies(inference, other, column))
                assign(inference,
                       !inference->hints[other].role && inference->hints[column].role ? other : column,
                       &none_role);
}

/* Where each row lays its values out in its own way, a column has numbers in some rows and words in others.
 */
static void find_mixed(struct inference *inference)
{
    uint32_t filled = 0, mixed = 0, run = 0, longest_run = 0;
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_stats *values = values_of(inference, column);
        double digits = values->shapes[SHAPE_DIGITS], letters = values->shapes[SHAPE_LETTERS];
        if (inference->profile->columns[column].subject != SUBJECT_ENTITY)
            continue;
        filled += values->filled > 0;
        bool is_mixed = values->filled >= ENOUGH_VALUES && digits > 0.1 && digits < 0.85 &&
                        letters + (1 - digits - letters) / 2 > 0.15 && !inference->hints[column].role;
        mixed += is_mixed;
        run = is_mixed ? run + 1 : 0;
        longest_run = max_u32(longest_run, run);
    }
    if (longest_run <= FEWEST_MIXED_COLUMNS && (mixed < FEWEST_MIXED_COLUMNS || 2 * mixed < filled))
        return;
    for (uint32_t column = 0; column < inference->count; column++)
        if (!inference->hints[column].role && role_of(inference, column) != &none_role)
            assign(inference, column, &mixed_role);
}

static uint32_t find_birth_dates(const struct inference *inference)
{
    uint32_t oldest = inference->count;
    for (uint32_t column = 0; column < inference->count; column++)
        if (is_open(inference, column, &date_role) && column_has_old_dates(values_of(inference, column)) &&
            (oldest == inference->count ||
             values_of(inference, column)->quartiles[2] < values_of(inference, oldest)->quartiles[2]))
            oldest = column;
    return oldest;
}

static bool has_birth_or_sex(const struct inference *inference)
{
    return has(inference, &sex_role) || has(inference, &birth_date_role) ||
           has(inference, &birth_year_role) || has(inference, &age_role);
}

static bool has_persons_name(const struct inference *inference)
{
    return share_filled(inference, &full_name_role) +
               fmax(share_filled(inference, &given_name_role), share_filled(inference, &family_name_role)) >=
           COMMONLY_FILLED;
}

static bool may_hold_names(const struct inference *inference, uint32_t column, enum shape shape)
{
    bool is_bare_name = role_of(inference, column) == &name_role &&
                        inference->hints[column].role == &name_role && !inference->hints[column].entity;
    return (is_bare_name || is_open(inference, column, &text_role)) &&
           values_of(inference, column)->shapes[shape] > 0.8 &&
           column_share(values_of(inference, column), &name_role) < 0.1;
}

/* Names that the lists do not know are told by their shape, beside a birth, a sex or the other half of a
 * name. */
static void find_unlisted_names(struct inference *inference)
{
    bool is_personal = has_birth_or_sex(inference) || find_birth_dates(inference) < inference->count;
    bool has_contacts =
        has(inference, &address_role) || has(inference, &phone_role) || has(inference, &email_role);
    for (uint32_t column = 0; column < inference->count && !has_persons_name(inference); column++) {
        const struct column_stats *values = values_of(inference, column);
        /* Some firms in any list have a name of one word, or a digit, or a word of their trade. */
        bool is_like_no_firm = values->filled >= ENOUGH_NAMES && values->shapes[SHAPE_NAME_WORDS] > 0.95 &&
                               column_share(values, &name_role) < 0.01 && values->mean_words < 3.2;
        if (may_hold_names(inference, column, SHAPE_NAME_WORDS) &&
            (is_personal || (has_contacts && is_like_no_firm))) {
            assign(inference, column, &full_name_role);
        } else if (is_personal && may_hold_names(inference, column, SHAPE_NAME_WORD) &&
                   may_hold_names(inference, column + 1, SHAPE_NAME_WORD)) {
            bool has_fewer =
                values_of(inference, column)->distinct <= values_of(inference, column + 1)->distinct;
            assign(inference, column + !has_fewer, &given_name_role);
        }
    }
    if (has(inference, &given_name_role) == has(inference, &family_name_role))
        return;
    const struct role *known = has(inference, &given_name_role) ? &given_name_role : &family_name_role;
    uint32_t at = profile_find_role(inference->profile, known), best = inference->count;
    for (uint32_t column = at - (at > 0) - (at > 1); column <= at + 2; column++)
        if (may_hold_names(inference, column, SHAPE_NAME_WORD) &&
            (best == inference->count ||
             values_of(inference, column)->filled > 1.2 * values_of(inference, best)->filled ||
             column + 1 == at))
            best = column;
    assign(inference, best, known == &given_name_role ? &family_name_role : &given_name_role);
}

/* A second column of names that are there along with the first holds middle names, or someone else's. */
static void demote_second_names(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct role *role = role_of(inference, column);
        uint32_t first = profile_find_role(inference->profile, role);
        bool follows_a_name = column && role_has(role_of(inference, column - 1), ROLE_OF_NAME);
        bool is_guessed = !inference->hints[column].role;
        if (role == &none_role)
            continue;
        if (is_guessed && follows_a_name && values_of(inference, column)->shapes[SHAPE_INITIAL] > 0.6 &&
            role != &sex_role)
            assign(inference, column, &middle_name_role);
        else if (role_has(role, ROLE_OF_NAME) && first < column &&
                 (role == &full_name_role || (is_guessed && !follows_a_name)) &&
                 table_stats_filled_together(inference->stats, first, column) > 0.5)
            assign(inference, column, &text_role);
    }
}

static bool holds_numbers_to(const struct inference *inference, uint32_t column, double least, double most)
{
    return is_open(inference, column, &code_role) &&
           values_of(inference, column)->shapes[SHAPE_NUMBER] > 0.9 &&
           values_of(inference, column)->quartiles[3] >= least &&
           values_of(inference, column)->quartiles[3] <= most;
}

static void find_births(struct inference *inference)
{
    if (!has(inference, &birth_date_role) && !has(inference, &birth_year_role))
        assign(inference, find_birth_dates(inference), &birth_date_role);
    for (uint32_t column = 0; column < inference->count; column++)
        if (!has(inference, &birth_date_role) && !has(inference, &birth_year_role) &&
            is_open(inference, column, &code_role) &&
            values_of(inference, column)->shapes[SHAPE_YEAR] > 0.9 &&
            column_has_old_dates(values_of(inference, column)))
            assign(inference, column, &birth_year_role);
    /* Three quarters of all months lie below about 10, and of all days below about 24. */
    uint32_t year = profile_find_role(inference->profile, &birth_year_role);
    for (uint32_t column = year - min_u32(year, 2); column <= year + 2 && year < inference->count; column++) {
        if (!has(inference, &birth_month_role) && holds_numbers_to(inference, column, 8, 11))
            assign(inference, column, &birth_month_role);
        if (!has(inference, &birth_day_role) && holds_numbers_to(inference, column, 20, 27))
            assign(inference, column, &birth_day_role);
    }
}

static bool is_coordinate(const struct inference *inference, uint32_t column)
{
    return is_open(inference, column, &number_role) &&
           values_of(inference, column)->shapes[SHAPE_COORDINATE] > 0.3;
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
        const struct role *role = role_of(inference, other);
        if ((role == &city_role || role == &region_role || role == &postcode_role) &&
            fmax(column_foretelling(inference->stats, column, other),
                 column_foretelling(inference->stats, other, column)) >= GOES_WITH)
            return true;
    }
    return !has_own_word(inference, column);
}

static void find_address_parts(struct inference *inference)
{
    bool has_place =
        has(inference, &address_role) || has(inference, &city_role) || has(inference, &region_role);
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_stats *values = values_of(inference, column);
        bool is_by_street = role_of(inference, column + 1) == &address_role ||
                            role_of(inference, column - 1) == &address_role;
        if (is_coordinate(inference, column) && is_coordinate(inference, column + 1)) {
            assign(inference, column, &latitude_role);
            assign(inference, column + 1, &longitude_role);
        } else if (is_open(inference, column, &code_role) && column_share(values, &postcode_role) > 0.8 &&
                   values->shapes[SHAPE_YEAR] < 0.8 && (has_place || values->mean_length > 4.5) &&
                   (values->shapes[SHAPE_DIGITS] < 0.5 || may_be_area(inference, column))) {
            assign(inference, column, &postcode_role);
        } else if (is_by_street && holds_numbers_to(inference, column, 10, 20000)) {
            assign(inference, column, &house_number_role);
        }
    }
    for (uint32_t column = 1; column < inference->count && has_place && !has(inference, &city_role);
         column++) {
        const struct role *before = role_of(inference, column - 1), *after = role_of(inference, column + 1);
        if ((is_open(inference, column, &text_role) || is_open(inference, column, &category_role)) &&
            values_of(inference, column)->mean_words < 3 && after != &text_role &&
            (role_has(before, ROLE_OF_ADDRESS) || after == &region_role || after == &postcode_role) &&
            may_be_area(inference, column))
            assign(inference, column, &city_role);
    }
}

/* The most varied column with the role. */
static uint32_t find_main(const struct inference *inference, const struct role *role)
{
    uint32_t best = inference->count;
    for (uint32_t column = 0; column < inference->count; column++)
        if (role_of(inference, column) == role &&
            (best == inference->count ||
             values_of(inference, column)->distinct > 1.3 * values_of(inference, best)->distinct))
            best = column;
    return best;
}

static bool names_no_person(const struct inference *inference, uint32_t column)
{
    const struct column_stats *values = values_of(inference, column);
    return inference->hints[column].entity || column_share(values, &name_role) > 0.25 ||
           values->shapes[SHAPE_NAME_WORD] + values->shapes[SHAPE_NAME_WORDS] < 0.5;
}

static bool is_about_people(const struct inference *inference)
{
    uint32_t name = find_main(inference, &name_role), person = find_main(inference, &full_name_role);
    /* A director's sex or a founder's birth makes no person of a firm. */
    bool is_named_otherwise =
        is_common(inference, &name_role) && !has_persons_name(inference) && names_no_person(inference, name);
    if ((has_birth_or_sex(inference) && !is_named_otherwise) ||
        (is_common(inference, &given_name_role) && has(inference, &family_name_role)))
        return true;
    if (!is_common(inference, &full_name_role) && is_common(inference, &name_role))
        return false;
    if (name == inference->count || person == inference->count)
        return name == inference->count && has_persons_name(inference);
    /* A firm with its contact, or a person with an employer? The row is about what varies more. */
    double names = values_of(inference, name)->distinct, people = values_of(inference, person)->distinct;
    return inference->hints[name].entity != ENTITY_THING && people > (name < person ? 1.5 : 0.7) * names;
}

static enum entity infer_entity(const struct inference *inference)
{
    bool has_address = has(inference, &address_role);
    if (is_about_people(inference)) {
        bool has_individual = has(inference, &given_name_role) || has(inference, &full_name_role) ||
                              has_birth_or_sex(inference) || has(inference, &id_number_role) ||
                              find_birth_dates(inference) < inference->count;
        return has_address && !has_individual ? ENTITY_HOUSEHOLD : ENTITY_PERSON;
    }
    uint32_t name = find_main(inference, &name_role);
    if (name == inference->count && has(inference, &email_role))
        return ENTITY_PERSON;
    if (name == inference->count)
        return has_address ? ENTITY_ADDRESS : ENTITY_THING;
    bool is_placed = has_address || has(inference, &phone_role) || has(inference, &city_role) ||
                     has(inference, &postcode_role) || has(inference, &latitude_role);
    if (inference->hints[name].entity)
        return inference->hints[name].entity;
    return is_placed || column_share(values_of(inference, name), &name_role) > 0.25 ? ENTITY_ORGANISATION
                                                                                    : ENTITY_THING;
}

/* Where nothing names the rows, the first varied column of short text does. */
static void find_unlisted_label(struct inference *inference)
{
    /* A name that most rows lack is not what they are about. */
    for (uint32_t column = 0;
         column < inference->count && !has_persons_name(inference) && !is_common(inference, &name_role);
         column++)
        if (role_of(inference, column) == &name_role)
            assign(inference, column, &text_role);
    for (uint32_t column = 0; column < inference->count; column++)
        if (!has(inference, &name_role) && !has_persons_name(inference) && !has_birth_or_sex(inference) &&
            is_open(inference, column, &text_role) && column_variety(values_of(inference, column)) > 0.2 &&
            2 * values_of(inference, column)->filled > inference->stats->row_count &&
            (values_of(inference, column)->mean_words >= 1.5 || inference->count == 1))
            assign(inference, column, &name_role);
}

/* Where no two rows share a value, only a plain header such as "tax id" shows that it numbers the entity. */
static bool is_surely_own_number(const struct inference *inference, uint32_t column)
{
    const struct column_stats *values = values_of(inference, column);
    const struct hint *hint = &inference->hints[column];
    return !values->filled || hint->is_bare ||
           (hint->role && (values->distinct < values->filled || values->filled < ENOUGH_VALUES));
}

/* Names other than the entity's own describe it, as an employer or a contact does. */
static void fit_to_entity(struct inference *inference)
{
    enum entity entity = inference->profile->entity;
    bool is_people = entity == ENTITY_PERSON || entity == ENTITY_HOUSEHOLD;
    uint32_t own = find_main(inference, !is_people                          ? &name_role
                                        : has(inference, &family_name_role) ? &family_name_role
                                                                            : &full_name_role);
    if (entity == ENTITY_ADDRESS) /* its occupants' names keep their roles, whose facts an address lacks */
        return;
    if (own == inference->count) {
        /* The user's --entity may say that the names found are the other sort. */
        own = find_main(inference, is_people ? &name_role : &full_name_role);
        if (inference->profile->entity_settled)
            assign(inference, own, is_people ? &full_name_role : &name_role);
    }
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct role *role = role_of(inference, column);
        bool is_other_name = role == &name_role ? column != own : role_has(role, ROLE_OF_NAME) && !is_people;
        if (is_other_name && (role != &name_role || own == inference->count ||
                              table_stats_filled_together(inference->stats, own, column) > 0.3))
            assign(inference, column, &text_role);
        if (!is_people && role == &id_number_role && !is_surely_own_number(inference, column))
            assign(inference, column, &code_role);
    }
}

/* Gives a finer role to a column whose values call for it. */
static void refine(struct inference *inference, uint32_t column)
{
    const struct role *role = role_of(inference, column);
    const struct column_stats *values = values_of(inference, column);
    enum entity entity = inference->profile->entity;
    if (role == &address_role && column_share(values, &addresses_role) >= SOME_WITH_SEVERAL)
        assign(inference, column, &addresses_role);
    bool is_own_name = role == (entity == ENTITY_PERSON         ? &full_name_role
                                : entity == ENTITY_ORGANISATION ? &name_role
                                                                : NULL);
    if (is_own_name && !has(inference, &party_role) && !inference->hints[column].entity &&
        column_share(values, &name_role) >= SOME_FIRMS &&
        column_share(values, &party_name_role) >= SOME_PEOPLE)
        assign(inference, column, &party_name_role);
}

static void finish_column(struct inference *inference, uint32_t number)
{
    struct column *column = &inference->profile->columns[number];
    const struct column_stats *values = values_of(inference, number);
    double month_first = values->shapes[SHAPE_MONTH_FIRST], day_first = values->shapes[SHAPE_DAY_FIRST];
    if (column->role->traits & ROLE_HAS_DATES && (month_first > 2 * day_first || day_first > month_first))
        column->month_first = month_first > day_first;
    column->joins = number;
    for (uint32_t other = 0; other < number && column->subject == SUBJECT_ENTITY &&
                             role_has(column->role, ROLE_STANDS_IN) && column->joins == number;
         other++)
        if (role_of(inference, other) == role_of(inference, number) &&
            inference->profile->columns[other].joins == other &&
            table_stats_filled_together(inference->stats, other, number) <= SELDOM)
            column->joins = other;
}

/* Settles the rest by what else the row holds. */
static void infer_from_context(struct inference *inference)
{
    struct profile *profile = inference->profile;
    drop_copies(inference);
    find_mixed(inference);
    find_unlisted_names(inference);
    demote_second_names(inference);
    find_unlisted_label(inference);
    find_address_parts(inference);
    if (!profile->entity_settled)
        profile->entity = infer_entity(inference);
    if (profile->entity == ENTITY_PERSON)
        find_births(inference);
    fit_to_entity(inference);
    for (uint32_t column = 0; column < profile->column_count; column++) {
        refine(inference, column);
        finish_column(inference, column);
    }
}

void roles_infer(struct profile *profile, const struct raw_values *rows, const struct table_stats *stats,
                 const struct words *words)
{
    struct inference inference = {profile, stats,
                                  memory_zeroed(profile->column_count + 1, sizeof *inference.hints),
                                  profile->column_count};
    headers_read(profile, words, inference.hints);
    guess_each(&inference);
    subjects_guess(profile, stats, inference.hints, rows->live_count == stats->all_rows);
    bearer_set_others_aside(profile, rows, words, stats, inference.hints);
    infer_from_context(&inference);
    for (uint32_t column = 0; column < profile->column_count; column++)
        profile->columns[column].settled |=
            (uint64_t)values_of(&inference, column)->filled * stats->all_rows >=
            (uint64_t)SETTLED_VALUES * max_u32(stats->row_count, 1);
    profile->entity_settled |= stats->all_rows >= SETTLED_VALUES;
    free(inference.hints);
}
