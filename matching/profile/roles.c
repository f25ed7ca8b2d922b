#include "matching/profile/roles.h"

#include "matching/profile/bearer.h"
#include "matching/profile/infer_entity.h"
#include "matching/profile/neighbours.h"
#include "matching/profile/subjects.h"

#define SETTLED_VALUES 1000
#define FEWEST_MIXED_COLUMNS 3
#define SOME_WITH_SEVERAL 0.02 /* of a column's addresses */
#define SOME_FIRMS 0.03        /* of its names */
#define SOME_PEOPLE 0.15
#define FEWEST_TO_TELL 10 /* distinct values */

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
        const struct column_stats *values = inference_values(inference, column);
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
        inference_assign(inference, column, !hint->role ? guess : hint->role);
    }
}

static bool are_copies(const struct inference *inference, uint32_t a, uint32_t b)
{
    const struct column_stats *x = inference_values(inference, a), *y = inference_values(inference, b);
    return x->distinct >= FEWEST_TO_TELL && x->distinct == y->distinct &&
           x->cells.entries.text.size == y->cells.entries.text.size &&
           !memcmp(x->row_values, y->row_values, inference->stats->row_count * sizeof *x->row_values) &&
           !memcmp(x->cells.entries.text.bytes, y->cells.entries.text.bytes, x->cells.entries.text.size);
}

/* Of two columns with the same values, the one that has a telling header stays. */
static void drop_copies(struct inference *inference)
{
    for (uint32_t column = 0; column < inference->count; column++)
        for (uint32_t other = 0; other < column && inference_role(inference, column) != &none_role; other++)
            if (inference_role(inference, other) != &none_role && are_copies(inference, other, column))
                inference_assign(inference,
                                 !inference->hints[other].role && inference->hints[column].role ? other
                                                                                                : column,
                                 &none_role);
}

/* Where each row lays its values out in its own way, a column has numbers in some rows and words in others.
 */
static void find_mixed(struct inference *inference)
{
    uint32_t filled = 0, mixed = 0, run = 0, longest_run = 0;
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct column_stats *values = inference_values(inference, column);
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
        if (!inference->hints[column].role && inference_role(inference, column) != &none_role)
            inference_assign(inference, column, &mixed_role);
}

/* Gives a finer role to a column whose values call for it. */
static void refine(struct inference *inference, uint32_t column)
{
    const struct role *role = inference_role(inference, column);
    const struct column_stats *values = inference_values(inference, column);
    enum entity entity = inference->profile->entity;
    if (role == &address_role && column_share(values, &addresses_role) >= SOME_WITH_SEVERAL)
        inference_assign(inference, column, &addresses_role);
    bool is_own_name = role == (entity == ENTITY_PERSON         ? &full_name_role
                                : entity == ENTITY_ORGANISATION ? &name_role
                                                                : NULL);
    if (is_own_name && !inference_has(inference, &party_role) && !inference->hints[column].entity &&
        column_share(values, &name_role) >= SOME_FIRMS &&
        column_share(values, &party_name_role) >= SOME_PEOPLE)
        inference_assign(inference, column, &party_name_role);
}

static void finish_column(struct inference *inference, uint32_t number)
{
    struct column *column = &inference->profile->columns[number];
    const struct column_stats *values = inference_values(inference, number);
    double month_first = values->shapes[SHAPE_MONTH_FIRST], day_first = values->shapes[SHAPE_DAY_FIRST];
    if (column->role->traits & ROLE_HAS_DATES && (month_first > 2 * day_first || day_first > month_first))
        column->month_first = month_first > day_first;
    column->joins = number;
    for (uint32_t other = 0; other < number && column->subject == SUBJECT_ENTITY &&
                             role_has(column->role, ROLE_STANDS_IN) && column->joins == number;
         other++)
        if (inference_role(inference, other) == inference_role(inference, number) &&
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
    neighbours_find_names(inference);
    neighbours_demote_second_names(inference);
    neighbours_find_label(inference);
    neighbours_find_address_parts(inference);
    if (!profile->entity_settled)
        profile->entity = infer_entity(inference);
    if (profile->entity == ENTITY_PERSON)
        neighbours_find_births(inference);
    neighbours_find_house_numbers(inference);
    infer_fit_to_entity(inference);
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
            (uint64_t)inference_values(&inference, column)->filled * stats->all_rows >=
            (uint64_t)SETTLED_VALUES * max_u32(stats->row_count, 1);
    profile->entity_settled |= stats->all_rows >= SETTLED_VALUES;
    free(inference.hints);
}
