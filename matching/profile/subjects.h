/* Which columns describe something other than the entity, as far as the headers and the number of distinct
 * values show. bearer.h has the test by the values' agreement. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/header.h"

/* The columns must have their first roles. It leaves alone what the user has said. Unless the statistics
 * stand for a sample that `has_all_rows`, it also keeps what the anchors have shown before, since a small
 * part of the rows has too few duplicates to show it again. */
void subjects_guess(struct profile *profile, const struct table_stats *stats, const struct hint *hints,
                    bool has_all_rows);
