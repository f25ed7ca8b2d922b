#include "matching/profile/bearer.h"

#include <stdlib.h>

#include "common/base/numbers.h"
#include "matching/profile/anchors.h"

/* Merits, as in namings.h, of a name that other columns go with. */
#define FOR_THE_FIRST_WITNESS 3.0
#define FOR_A_WITNESS 0.5
#define MOST_WITNESSES 6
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

static double merit_of(const struct choice *choice, size_t naming)
{
    uint32_t witnesses = 0;
    for (uint32_t column = 0; column < choice->profile->column_count; column++)
        witnesses += choice->tests[naming][column].is_witness;
    return choice->namings[naming].merit +
           (witnesses || choice->namings[naming].repeats ? FOR_THE_FIRST_WITNESS : 0) +
           FOR_A_WITNESS * min_u32(witnesses, MOST_WITNESSES);
}

static const struct hint *own_hint(const struct choice *choice)
{
    return &choice->hints[choice->namings[choice->own].columns[0]];
}

static bool has_identifying_role(const struct choice *choice, uint32_t column)
{
    const struct role *role = choice->profile->columns[column].role;
    return role_has(role, ROLE_IDENTIFIES) || role == &sex_role || role == &age_role ||
           (role == &model_role && !choice->namings[choice->own].is_person);
}

/* Whether the header claims the column for the entity. Where the name has no telling header either, the
 * values alone must do. */
static bool is_claimed(const struct choice *choice, uint32_t column)
{
    const struct hint *hint = &choice->hints[column], *name = own_hint(choice);
    return choice->profile->columns[column].subject == SUBJECT_ENTITY &&
           has_identifying_role(choice, column) &&
           (hint->is_bare || !name->role || (hint->role && hint_family(hint) == hint_family(name)));
}

/* Whether another column does the same job, or this one goes with somebody else's name. */
static bool is_explained_otherwise(const struct choice *choice, uint32_t column)
{
    const struct column *columns = choice->profile->columns;
    const struct column_test *own = choice->tests[choice->own];
    for (uint32_t other = 0; other < choice->profile->column_count; other++)
        if (columns[other].role == columns[column].role && own[other].is_witness)
            return true;
    for (size_t i = 0; i < choice->count; i++)
        if (choice->tests[i][column].is_witness && own[choice->namings[i].columns[0]].is_at_chance)
            return true;
    return role_has(columns[column].role, ROLE_NAMES) && own_hint(choice)->is_bare;
}

/* People who share a name and a birth or an id are no relatives. */
static bool are_anchors_beyond_doubt(const struct choice *choice)
{
    for (uint32_t column = 0; column < choice->profile->column_count; column++) {
        const struct column *about = &choice->profile->columns[column];
        const struct column_test *test = &choice->tests[choice->own][column];
        if (about->subject == SUBJECT_ENTITY && about->role->fact && about->role->fact->traits & FACT_PINS &&
            test->is_witness && test->mostly_agrees)
            return choice->namings[choice->own].is_person;
    }
    return false;
}

/* In a file without duplicates the anchors are fathers and sons, or the branches of a chain. So a column that
 * is claimed as a part of the identity is only doubted. Where half of those fail, the anchors show nothing.
 */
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
 * its header or follow its values. Whether a row is about a person or the firm beside it is left to roles.c.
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
    choice.count = namings_find(choice.namings, choice.sample, stats, hints);
    if (!choice.count)
        return;
    double *chances = anchors_measure_chance(choice.sample);
    for (size_t i = 0; i < choice.count; i++) {
        choice.tests[i] = anchors_test_columns(choice.sample, &choice.namings[i], chances);
        choice.own = merit_of(&choice, i) > merit_of(&choice, choice.own) ? i : choice.own;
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
