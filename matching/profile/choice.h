/* Chooses which of a row's namings is the entity's, by testing each column against each. */
#pragma once

#include "matching/profile/anchors.h"
#include "matching/profile/find_namings.h"

#define POOL_ONE_IN 3 /* a few drivers serve many customers */
#define FAR_MORE 1.5  /* distinct names */

struct choice {
    struct profile *profile;
    struct sampled_rows sample;
    const struct table_stats *stats;
    const struct hint *hints;
    struct naming namings[MOST_NAMINGS];
    struct column_test *tests[MOST_NAMINGS]; /* of each naming */
    size_t count, own;
};

/* The caller has filled in the members up to `hints`. Returns false if the rows have no naming. */
bool choice_make(struct choice *choice);
void choice_free(struct choice *choice);

/* Whether it may be wrong that this naming was chosen, or was not. A chosen name is doubtful if nothing shows
 * that its rows are duplicates, it has no telling header or few values, and another naming recurs with no
 * regard to it. People's names are doubtful if a firm's has taken their place. */
bool choice_is_doubtful(const struct choice *choice, size_t naming);

static inline const struct hint *choice_hint(const struct choice *choice, size_t naming)
{
    return &choice->hints[choice->namings[naming].columns[0]];
}

static inline const struct role *choice_role(const struct choice *choice, size_t naming)
{
    return choice->profile->columns[choice->namings[naming].columns[0]].role;
}

/* Whether the naming's anchors are surely duplicates. Namesakes who share a birth date are no relatives, and
 * firms that share a street no branches. */
bool choice_is_beyond_doubt(const struct choice *choice, size_t naming);

/* Whether its anchors may only be at one place, as the shops of a mall are. Those have phones of their own.
 */
bool choice_may_be_place(const struct choice *choice, size_t naming);
