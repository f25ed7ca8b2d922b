#include "matching/profile/bearer.h"

#include <stdlib.h>

#include "common/base/numbers.h"
#include "matching/profile/anchors.h"
#include "matching/profile/traits.h"

#define POOL_ONE_IN 3 /* a few drivers serve many customers */
#define NEARLY_ALL 0.9
#define FAR_MORE 1.5 /* distinct names */

struct choice {
    struct profile *profile;
    struct sampled_rows sample;
    const struct table_stats *stats;
    const struct hint *hints;
    struct naming namings[MOST_NAMINGS];
    struct column_test *tests[MOST_NAMINGS]; /* of each naming */
    size_t count, own;
};

static const struct hint *hint_of(const struct choice *choice, size_t naming)
{
    return &choice->hints[choice->namings[naming].columns[0]];
}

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

/* The most varied name is the entity's, unless it has nothing to do with another that is likelier. A firm
 * does not take the place of the people who are listed under it. */
static bool displaces(const struct choice *choice, size_t other, size_t own)
{
    const struct naming *holder = &choice->namings[own], *challenger = &choice->namings[other];
    bool is_pool = challenger->distinct * POOL_ONE_IN <= holder->distinct,
         is_plainer = hint_of(choice, other)->is_bare && !hint_of(choice, own)->is_bare,
         may_employ = holder->is_person && 2 * holder->distinct > choice->stats->row_count &&
                      hint_of(choice, own)->role && !challenger->is_person &&
                      hint_of(choice, other)->entity != ENTITY_THING;
    if (!recurs(choice, other) || !is_unrelated(choice, own, other))
        return false;
    if (recurs(choice, own))
        return is_plainer && !is_pool && is_unrelated(choice, other, own);
    return !may_employ && (is_plainer || (!is_pool && !hint_of(choice, own)->is_bare));
}

static const struct hint *own_hint(const struct choice *choice)
{
    return hint_of(choice, choice->own);
}

/* Whether it is what would part a father from his son, or two branches of a chain. */
static bool may_part_namesakes(const struct choice *choice, uint32_t column)
{
    const struct role *role = choice->profile->columns[column].role;
    if (traits_is_birth(choice->profile, choice->stats, column) || role == &age_role)
        return choice->namings[choice->own].is_person || !own_hint(choice)->role;
    return !choice->namings[choice->own].is_person && own_hint(choice)->entity != ENTITY_THING &&
           (role_has(role, ROLE_OF_ADDRESS) || role == &phone_role);
}

/* Whether the column may be a part of the entity's identity: by its header, or because it may part namesakes.
 * Where the name has no telling header either, its role alone must do. */
static bool is_claimed(const struct choice *choice, uint32_t column)
{
    const struct role *role = choice->profile->columns[column].role;
    const struct hint *hint = &choice->hints[column], *name = own_hint(choice);
    bool identifies = role_has(role, ROLE_IDENTIFIES) || role == &sex_role || role == &age_role ||
                      (role == &model_role && !choice->namings[choice->own].is_person),
         is_headed_so =
             hint->is_bare || !name->role || (hint->role && hint_family(hint) == hint_family(name));
    return choice->profile->columns[column].subject == SUBJECT_ENTITY &&
           ((identifies && is_headed_so) || may_part_namesakes(choice, column));
}

/* Whether another column does the same job, or this one goes with somebody else's name. */
static bool is_explained_otherwise(const struct choice *choice, uint32_t column)
{
    const struct column *columns = choice->profile->columns;
    const struct column_test *own = choice->tests[choice->own];
    for (uint32_t other = 0; other < choice->profile->column_count; other++)
        if (columns[other].role == columns[column].role && own[other].is_witness)
            return true;
    uint32_t family = hint_family(&choice->hints[column]);
    for (size_t i = 0; i < choice->count; i++) {
        const struct hint *name = hint_of(choice, i);
        bool is_headed_alike =
            family && family == hint_family(name) && family != hint_family(own_hint(choice));
        if ((choice->tests[i][column].is_witness || is_headed_alike) &&
            own[choice->namings[i].columns[0]].is_at_chance)
            return true;
    }
    return role_has(columns[column].role, ROLE_NAMES) && own_hint(choice)->is_bare;
}

/* Namesakes who share a birth date are no relatives, and firms that share a street no branches. */
static bool are_anchors_beyond_doubt(const struct choice *choice)
{
    for (uint32_t column = 0; column < choice->profile->column_count; column++) {
        const struct column *about = &choice->profile->columns[column];
        const struct column_test *test = &choice->tests[choice->own][column];
        if (about->subject == SUBJECT_ENTITY && test->is_witness && test->mostly_agrees &&
            (choice->namings[choice->own].is_person ? about->role == &birth_date_role
                                                    : about->role == &address_role))
            return true;
    }
    return choice->namings[choice->own].is_traits;
}

/* In a file without duplicates the anchors are fathers and sons, or the branches of a chain. So a claimed
 * column that does not agree among them is only doubted. If there are as many such columns as claimed ones
 * that do agree, the anchors are no duplicates, and nothing follows from them. */
static void follow_anchors(const struct choice *choice)
{
    const struct column_test *tests = choice->tests[choice->own];
    uint32_t count = choice->profile->column_count, passed = 0, failed = 0;
    bool is_kept[RECORD_MOST_FIELDS], are_sure = are_anchors_beyond_doubt(choice);
    for (uint32_t column = 0; column < count; column++) {
        bool claimed = is_claimed(choice, column);
        is_kept[column] = claimed && !are_sure && !is_explained_otherwise(choice, column);
        passed += claimed && tests[column].is_witness;
        failed += is_kept[column] && tests[column].is_at_chance;
    }
    for (uint32_t number = 0; number < count && (!failed || failed < passed); number++) {
        struct column *column = &choice->profile->columns[number];
        const struct column_test *test = &tests[number];
        if (column->grounds == GROUNDS_USER || test->anchors < FEWEST_ANCHORS)
            continue;
        column->doubted_pairs = is_kept[number] && test->is_at_chance ? test->anchors : 0;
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

void bearer_set_others_aside(struct profile *profile, const struct raw_values *rows,
                             const struct words *words, const struct table_stats *stats,
                             const struct hint *hints)
{
    struct choice choice = {profile, {profile, rows, words}, stats, .hints = hints};
    choice.count = find_namings(choice.namings, choice.sample, stats, hints);
    if (!choice.count)
        return;
    double *chances = anchors_measure_chance(choice.sample);
    for (size_t i = 0; i < choice.count; i++) {
        choice.tests[i] = anchors_test_columns(choice.sample, &choice.namings[i], chances);
        if (i && displaces(&choice, i, choice.own))
            choice.own = i;
    }
    for (size_t i = 0; i < choice.count; i++)
        if (i != choice.own)
            set_other_name_aside(&choice, i);
    follow_anchors(&choice);
    for (size_t i = 0; i < choice.count; i++) {
        array_free(&choice.namings[i].namesakes);
        free(choice.tests[i]);
    }
    free(chances);
}
