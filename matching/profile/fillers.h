/* Finds, from the data alone, the values that people type when they have none.
 *
 * A filler is far commoner than its column's other values, and the rows that hold it have nothing else in
 * common. The second test spares the name of an entity that has very many rows. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/profile.h"

/* Adds them to the profile's columns, whose roles must be known. */
void fillers_find(struct profile *profile, const struct table_stats *stats, const struct words *words);
