/* Chooses which of a row's names is the entity's, and sets aside the columns that are not about its bearer.
 */
#pragma once

#include "matching/profile/find_namings.h"

/* The columns must have their first roles and subjects. It leaves alone what the user has said. */
void bearer_set_others_aside(struct profile *profile, const struct raw_values *rows,
                             const struct words *words, const struct table_stats *stats,
                             const struct hint *hints);
