/* Lists the names that a row has, and the pairs of rows that share each. */
#pragma once

#include "matching/profile/header.h"
#include "matching/profile/naming.h"

#define MOST_NAMES 4
#define MOST_NAMINGS (MOST_NAMES + 1)

/* Finds the likeliest few, the likeliest first, among the entity's columns, which must have their first
 * roles. The last may be a contact, in case no name is the entity's. Returns how many. Free their namesakes.
 */
size_t find_namings(struct naming namings[MOST_NAMINGS], struct sampled_rows sample,
                    const struct table_stats *stats, const struct hint *hints);
