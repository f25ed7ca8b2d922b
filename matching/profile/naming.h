/* One of the names that a row has. An export of deliveries names a customer, a driver and a depot, and only
 * one of them is the entity. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/gists.h"

#define MOST_NAMING_COLUMNS 12

enum naming_kind {
    NAMING_NAME,    /* one column of names, or a given and a family name */
    NAMING_TRAITS,  /* the columns that traits.h finds in their stead */
    NAMING_CONTACT, /* an e-mail, a phone, an id number or an address */
};

struct naming {
    uint32_t columns[MOST_NAMING_COLUMNS], column_count;
    enum naming_kind kind;
    bool is_person; /* so rows that share it may be relatives' */
    uint32_t distinct;
    /* How likely it is the entity's, going by its headers and by how many distinct names it has. Twice as
     * many add 2. */
    double merit;
    bool repeats;        /* far more names do than chance explains, so that namesakes are mostly duplicates */
    u64_array namesakes; /* the pair_keys of rows that have the same name, or if those are few, nearly */
};

/* Whether those who share a value are one entity or close kin, as with a phone, an id number or a birth date.
 */
static inline bool role_is_personal(const struct role *role)
{
    return role_has(role, ROLE_IDENTIFIES) && role_has(role, ROLE_SHARED_BY_FEW) &&
           !role_has(role, ROLE_NAMES | ROLE_OFTEN_OF_ROW);
}

static inline bool naming_has(const struct naming *naming, uint32_t column)
{
    for (uint32_t i = 0; i < naming->column_count; i++)
        if (naming->columns[i] == column)
            return true;
    return false;
}

static inline uint32_t naming_last(const struct naming *naming)
{
    return naming->columns[naming->column_count - 1];
}
