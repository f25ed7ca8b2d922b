#include "matching/profile/choice.h"

#include <stdlib.h>

/* Whether the rows that share the name seem to be about one bearer. */
static bool recurs(const struct choice *choice, size_t naming)
{
    for (uint32_t column = 0; column < choice->profile->column_count; column++)
        if (choice->tests[naming][column].anchors >= FEWEST_ANCHORS)
            return true;
    return false;
}

/* Whether no part of the name stays the same in the rows of the other name's bearer. */
static bool is_unrelated(const struct choice *choice, size_t naming, size_t other)
{
    const struct naming *name = &choice->namings[naming];
    return choice->tests[other][name->columns[0]].is_at_chance &&
           choice->tests[other][naming_last(name)].is_at_chance;
}

/* Whether something besides the name itself shows that its rows are about one bearer. */
static bool has_witness(const struct choice *choice, size_t naming)
{
    for (uint32_t column = 0; column < choice->profile->column_count; column++)
        if (choice->tests[naming][column].is_witness)
            return true;
    return choice->namings[naming].kind == NAMING_TRAITS;
}

bool choice_is_beyond_doubt(const struct choice *choice, size_t naming)
{
    for (uint32_t column = 0; column < choice->profile->column_count; column++) {
        const struct column *about = &choice->profile->columns[column];
        const struct column_test *test = &choice->tests[naming][column];
        if (about->subject == SUBJECT_ENTITY && test->is_witness && test->mostly_agrees &&
            (choice->namings[naming].is_person ? about->role == &birth_date_role
                                               : about->role == &address_role))
            return true;
    }
    return choice->namings[naming].kind == NAMING_TRAITS;
}

bool choice_may_be_place(const struct choice *choice, size_t naming)
{
    bool is_contact = choice->namings[naming].kind == NAMING_CONTACT,
         is_place = choice_role(choice, naming) == &address_role;
    for (uint32_t column = 0; column < choice->profile->column_count; column++) {
        const struct role *role = choice->profile->columns[column].role;
        const struct column_test *test = &choice->tests[naming][column];
        if (test->is_witness && role_is_personal(role))
            return false;
        is_place |= test->is_witness && !is_contact && role_has(role, ROLE_OF_ADDRESS);
    }
    return is_place;
}

/* A few stores that serve many mailboxes are not the entity. But a family has few given names too, and many
 * malls have the same few shops. */
static bool contact_displaces(const struct choice *choice, size_t contact, size_t own)
{
    const struct role *role = choice_role(choice, own);
    uint32_t names = choice->namings[own].distinct, contacts = choice->namings[contact].distinct;
    if (names * POOL_ONE_IN <= contacts)
        return role != &given_name_role && role != &family_name_role &&
               !(choice_may_be_place(choice, contact) && choice_hint(choice, own)->role);
    /* Rows that share a contact and a birth date are one person's, whatever a mere text says. */
    return role == &text_role && !has_witness(choice, own) && names <= FAR_MORE * contacts &&
           choice_is_beyond_doubt(choice, contact);
}

static bool is_plainer(const struct choice *choice, size_t other, size_t own)
{
    return choice_hint(choice, other)->is_bare && !choice_hint(choice, own)->is_bare;
}

/* A few drivers' names serve many customers. Traits have fewer values than names do by their nature. */
static bool is_pool(const struct choice *choice, size_t other, size_t own)
{
    return choice->namings[other].distinct * POOL_ONE_IN <= choice->namings[own].distinct &&
           (choice->namings[other].kind != NAMING_TRAITS || choice_hint(choice, own)->role);
}

/* Of two names that both recur. */
static bool is_likelier(const struct choice *choice, size_t other, size_t own)
{
    const struct naming *holder = &choice->namings[own], *challenger = &choice->namings[other];
    if (has_witness(choice, own) == has_witness(choice, other) ||
        (holder->is_person && choice_hint(choice, own)->is_bare))
        return is_plainer(choice, other, own);
    return has_witness(choice, other) &&
           (is_plainer(choice, other, own) || holder->distinct <= FAR_MORE * challenger->distinct);
}

static bool is_mostly_shared(const struct choice *choice, size_t naming)
{
    return 2 * choice->namings[naming].distinct <= choice->stats->row_count;
}

static bool names_firms(const struct choice *choice, size_t naming)
{
    return !choice->namings[naming].is_person && choice_hint(choice, naming)->entity != ENTITY_THING;
}

/* Whether the one may name people, and the other the firms that they are listed under. */
static bool may_employ(const struct choice *choice, size_t firms, size_t people)
{
    return choice->namings[people].is_person && choice->namings[people].kind == NAMING_NAME &&
           !is_mostly_shared(choice, people) && names_firms(choice, firms);
}

/* The most varied name is the entity's, unless it has nothing to do with another that is likelier. A firm
 * takes the place of people only if no header says that they are people, and other columns go with the firm.
 */
static bool displaces(const struct choice *choice, size_t other, size_t own)
{
    if (!recurs(choice, other) || !is_unrelated(choice, own, other))
        return false;
    if (choice->namings[other].kind == NAMING_CONTACT)
        return contact_displaces(choice, other, own);
    if (recurs(choice, own))
        return is_likelier(choice, other, own) && !is_pool(choice, other, own) &&
               is_unrelated(choice, other, own);
    bool only_repeats = choice->namings[other].repeats && !has_witness(choice, other);
    if (may_employ(choice, other, own) && (choice_hint(choice, own)->role || only_repeats))
        return false;
    return is_plainer(choice, other, own) ||
           (!is_pool(choice, other, own) && !choice_hint(choice, own)->is_bare);
}

bool choice_make(struct choice *choice)
{
    choice->count = find_namings(choice->namings, choice->sample, choice->stats, choice->hints);
    if (!choice->count)
        return false;
    double *chances = anchors_measure_chance(choice->sample);
    for (size_t i = 0; i < choice->count; i++) {
        choice->tests[i] = anchors_test_columns(choice->sample, &choice->namings[i], chances);
        if (i && displaces(choice, i, choice->own))
            choice->own = i;
    }
    free(chances);
    return true;
}

/* Whether the other's header has as good a claim. People and things are often listed under a firm. */
static bool is_rival(const struct choice *choice, size_t other, size_t own)
{
    return choice_hint(choice, other)->is_bare && (names_firms(choice, own) || !names_firms(choice, other));
}

bool choice_is_doubtful(const struct choice *choice, size_t naming)
{
    size_t own = choice->own;
    if (naming != own)
        return naming < own && may_employ(choice, own, naming);
    if (has_witness(choice, own) || choice->namings[own].kind != NAMING_NAME)
        return false;
    for (size_t other = 0; other < choice->count; other++) {
        if (other == own || !recurs(choice, other) || !is_unrelated(choice, own, other))
            continue;
        bool may_be_own = !is_pool(choice, other, own) || choice_hint(choice, other)->role;
        /* A header is no proof if the rows of one name share nothing else, and another name's do. */
        bool is_outshone = !recurs(choice, own) && has_witness(choice, other) &&
                           (is_mostly_shared(choice, own) || is_rival(choice, other, own));
        bool is_unproven = !choice_hint(choice, own)->role || is_outshone;
        if ((is_unproven && may_be_own) || is_pool(choice, own, other))
            return true;
    }
    return false;
}

void choice_free(struct choice *choice)
{
    for (size_t i = 0; i < choice->count; i++) {
        array_free(&choice->namings[i].namesakes);
        free(choice->tests[i]);
    }
}
