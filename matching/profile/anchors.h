/* Tests what each column is about by the rows that are surely one entity.
 *
 * An anchor is a pair of rows with the same name that also agree in a witness: a column in which such pairs
 * agree far more often than chance would have it. A column that agrees no more among the anchors than among
 * random pairs describes the occasion. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/profile.h"

/* `is_vouched_for` marks the columns whose header or values call them a part of the entity's identity. Those
 * stay the entity's, and are only doubted: in a file without duplicates the anchors are fathers and sons, or
 * the branches of a chain. Returns whether any column's subject has changed. */
bool anchors_test_columns(struct profile *profile, const struct table_stats *stats,
                          const bool *is_vouched_for, const struct words *words);
