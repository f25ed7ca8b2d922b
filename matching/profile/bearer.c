#include "matching/profile/bearer.h"

#include "matching/profile/choice.h"
#include "matching/profile/traits.h"

#define NEARLY_ALL 0.9
#define VARIED 0.5 /* distinct values for each row */

static const struct hint *own_hint(const struct choice *choice)
{
    return choice_hint(choice, choice->own);
}

/* Whether it is what would part a father from his son, two branches of a chain, or two chapters of a book
 * that have only its number in common. */
static bool may_part_namesakes(const struct choice *choice, uint32_t column)
{
    const struct role *role = choice->profile->columns[column].role;
    if (traits_is_birth(choice->profile, choice->stats, column) || role == &age_role)
        return choice->namings[choice->own].is_person || !own_hint(choice)->role;
    if (role_has(role, ROLE_IS_TEXT) && !role_has(role, ROLE_NAMES))
        return choice->namings[choice->own].kind == NAMING_CONTACT &&
               column_variety(&choice->stats->columns[column]) > VARIED;
    return !choice->namings[choice->own].is_person && own_hint(choice)->entity != ENTITY_THING &&
           (role_has(role, ROLE_OF_ADDRESS) || role == &phone_role);
}

/* Whether the column may be a part of the entity's identity: by its header, or because it may part namesakes.
 * Where the name has no telling header either, its role alone must do. */
static bool is_claimed(const struct choice *choice, uint32_t column)
{
    const struct role *role = choice->profile->columns[column].role;
    const struct hint *hint = &choice->hints[column], *name = own_hint(choice);
    bool identifies = (role_has(role, ROLE_IDENTIFIES) && !role_has(role, ROLE_OFTEN_OF_ROW)) ||
                      role == &sex_role || role == &age_role ||
                      (role == &model_role && !choice->namings[choice->own].is_person),
         is_headed_so =
             hint->is_bare || !name->role || (hint->role && hint_family(hint) == hint_family(name));
    return choice->profile->columns[column].subject == SUBJECT_ENTITY &&
           ((identifies && is_headed_so) || may_part_namesakes(choice, column));
}

/* Namesakes who share a phone or a birth date are one person or relatives, and neither would always live
 * apart. Nor can those of one street lie all over the map. */
static bool rules_out_place(const struct choice *choice, const struct role *witness, const struct role *place)
{
    if (!role_has(place, ROLE_OF_ADDRESS))
        return false;
    if (witness == &address_role)
        return place != &house_number_role && place != &unit_role;
    return choice->namings[choice->own].is_person && choice_role(choice, choice->own) != &address_role &&
           role_is_personal(witness);
}

/* Whether another column does the same job, or this one goes with somebody else's name. */
static bool is_explained_otherwise(const struct choice *choice, uint32_t column)
{
    const struct column *columns = choice->profile->columns;
    const struct column_test *own = choice->tests[choice->own];
    for (uint32_t other = 0; other < choice->profile->column_count; other++)
        if (own[other].is_witness && (columns[other].role == columns[column].role ||
                                      rules_out_place(choice, columns[other].role, columns[column].role)))
            return true;
    uint32_t family = hint_family(&choice->hints[column]);
    for (size_t i = 0; i < choice->count && choice->namings[i].kind != NAMING_CONTACT; i++) {
        const struct hint *name = choice_hint(choice, i);
        bool is_headed_alike =
            family && family == hint_family(name) && family != hint_family(own_hint(choice));
        if ((choice->tests[i][column].is_witness || is_headed_alike) &&
            own[choice->namings[i].columns[0]].is_at_chance)
            return true;
    }
    return false;
}

/* Whether it is a name that the entity's own makes needless: any beside a plain one, or a few beside many. */
static bool is_second_name(const struct choice *choice, uint32_t column)
{
    const struct column *columns = choice->profile->columns;
    const struct naming *naming = &choice->namings[choice->own];
    if (columns[column].role == &name_role && !choice_may_be_place(choice, choice->own) &&
        choice->stats->columns[column].distinct * POOL_ONE_IN <= naming->distinct)
        return true;
    return role_has(columns[column].role, ROLE_NAMES) && own_hint(choice)->is_bare &&
           naming->kind != NAMING_CONTACT;
}

/* In a file without duplicates the anchors are fathers and sons, or the branches of a chain. So a claimed
 * column that does not agree among them is only doubted. If there are as many such columns as claimed ones
 * that do agree, the anchors may well be no duplicates, and no column is set aside. */
static void follow_anchors(const struct choice *choice)
{
    const struct column_test *tests = choice->tests[choice->own];
    uint32_t count = choice->profile->column_count, passed = 0, failed = 0;
    bool is_kept[RECORD_MOST_FIELDS], are_sure = choice_is_beyond_doubt(choice, choice->own);
    for (uint32_t column = 0; column < count; column++) {
        bool claimed = is_claimed(choice, column);
        is_kept[column] = claimed && !are_sure && !is_explained_otherwise(choice, column) &&
                          !is_second_name(choice, column);
        passed += claimed && tests[column].is_witness;
        failed += is_kept[column] && tests[column].is_at_chance;
    }
    for (uint32_t number = 0; number < count; number++) {
        struct column *column = &choice->profile->columns[number];
        const struct column_test *test = &tests[number];
        if (column->grounds == GROUNDS_USER || test->anchors < FEWEST_ANCHORS)
            continue;
        column->is_doubted = is_kept[number] && test->is_at_chance;
        if (failed && failed >= passed)
            continue;
        if (test->is_at_chance && !is_kept[number] && column->subject != SUBJECT_OCCASION) {
            column->subject = SUBJECT_OCCASION;
            column->grounds = GROUNDS_AGREEMENT;
        } else if (column->subject == SUBJECT_OCCASION && test->mostly_agrees) {
            column->subject = SUBJECT_COMPANION;
            column->grounds = GROUNDS_AGREEMENT;
        }
    }
}

/* Another name that stands beside the entity's is a companion's, and so are the columns that share a word of
 * its header or follow its values. Whether a row is about a person or the firm beside it is left to
 * infer_entity.h.
 */
static void set_other_name_aside(const struct choice *choice, size_t naming)
{
    const struct naming *own = &choice->namings[choice->own], *other = &choice->namings[naming];
    uint32_t first = other->columns[0], count = choice->profile->column_count;
    bool is_family = hints_are_a_family(choice->hints, count, first) &&
                     hint_family(&choice->hints[first]) != hint_family(own_hint(choice));
    bool is_second_person =
        own->is_person && !choice->hints[first].is_bare &&
        (other->is_person || (choice->profile->columns[first].role == &text_role &&
                              choice->stats->columns[first].shapes[SHAPE_NAME_WORDS] > NEARLY_ALL));
    if (!(is_family || is_second_person) || other->distinct > FAR_MORE * own->distinct ||
        !role_has(choice->profile->columns[own->columns[0]].role, ROLE_NAMES) ||
        table_stats_filled_together(choice->stats, own->columns[0], first) <= 0.5 ||
        gists_overlap(choice->sample, first, own->columns[0]) ||
        gists_overlap(choice->sample, own->columns[0], first))
        return;
    for (uint32_t number = 0; number < count; number++) {
        struct column *column = &choice->profile->columns[number];
        bool goes_with_it = choice->tests[naming][number].mostly_agrees && own_hint(choice)->role &&
                            !choice->tests[choice->own][number].is_witness && !choice->hints[number].role;
        if (column->grounds == GROUNDS_NONE && !naming_has(own, number) &&
            (naming_has(other, number) || goes_with_it ||
             (is_family && hint_family(&choice->hints[number]) == hint_family(&choice->hints[first])))) {
            column->subject = SUBJECT_COMPANION;
            column->grounds = GROUNDS_OTHER_NAME;
        }
    }
}

static void doubt_namings(const struct choice *choice)
{
    for (size_t naming = 0; naming <= choice->own; naming++)
        for (uint32_t i = 0; i < choice->namings[naming].column_count; i++) {
            struct column *column = &choice->profile->columns[choice->namings[naming].columns[i]];
            if (column->grounds != GROUNDS_USER &&
                (naming == choice->own || column->subject != SUBJECT_ENTITY))
                column->is_doubted = choice_is_doubtful(choice, naming);
        }
}

void bearer_set_others_aside(struct profile *profile, const struct raw_values *rows,
                             const struct words *words, const struct table_stats *stats,
                             const struct hint *hints)
{
    struct choice choice = {profile, {profile, rows, words}, stats, .hints = hints};
    if (!choice_make(&choice))
        return;
    for (size_t i = 0; i < choice.count; i++)
        if (i != choice.own && choice.namings[i].kind != NAMING_CONTACT)
            set_other_name_aside(&choice, i);
    follow_anchors(&choice);
    doubt_namings(&choice);
    choice_free(&choice);
}
