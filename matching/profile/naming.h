/* One of the names that a row has. An export of deliveries names a customer, a driver and a depot, and only
 * one of them is the entity. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/gists.h"

#define MOST_NAMING_COLUMNS 12

/* One column of names, a given and a family name, or the columns that traits.h finds in their stead. */
struct naming {
    uint32_t columns[MOST_NAMING_COLUMNS], column_count;
    bool is_person, is_traits;
    uint32_t distinct;
    /* How likely it is the entity's, going by its headers and by how many distinct names it has. Twice as
     * many add 2. */
    double merit;
    bool repeats;        /* far more names do than chance explains, so that namesakes are mostly duplicates */
    u64_array namesakes; /* the pair_keys of rows that have the same name, or if those are few, nearly */
};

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
