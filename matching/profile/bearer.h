/* Sets aside the columns that are not about the bearer of the entity's name, which choice.h picks. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/header.h"

/* The columns must have their first roles and subjects. It leaves alone what the user has said. */
void bearer_set_others_aside(struct profile *profile, const struct raw_values *rows,
                             const struct words *words, const struct table_stats *stats,
                             const struct hint *hints);
