/* The roles that the columns have so far, as the steps of roles.h see and change them. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/header.h"

struct inference {
    struct profile *profile;
    const struct table_stats *stats;
    struct hint *hints; /* NULL where the values alone have spoken */
    uint32_t count;     /* of columns; also stands for "no column" */
};

/* The columns of other subjects have no say. A finer role, such as `addresses`, counts as the one that it
 * took the place of. */
const struct role *inference_role(const struct inference *inference, uint32_t column);

const struct column_stats *inference_values(const struct inference *inference, uint32_t column);

bool inference_has(const struct inference *inference, const struct role *role);

/* It leaves a settled role alone. */
void inference_assign(struct inference *inference, uint32_t column, const struct role *role);

/* Whether the column has this role by its values alone, and so may yet get a better one. */
bool inference_is_open(const struct inference *inference, uint32_t column, const struct role *role);

double inference_share_filled(const struct inference *inference, const struct role *role);

/* Whether a fair share of the rows have a value with the role. */
bool inference_is_common(const struct inference *inference, const struct role *role);

/* The column with the oldest dates, if they may be births and no header explains them. */
uint32_t inference_find_birth_dates(const struct inference *inference);

bool inference_has_birth_or_sex(const struct inference *inference);

bool inference_has_persons_name(const struct inference *inference);
