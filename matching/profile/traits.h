/* A stand-in for a name, in a file of people that has none, such as a survey: a birth with the columns that
 * go with it.
 *
 * Among the rows that share a birth, a few are duplicates, and so the person's other columns agree a little
 * more often than chance explains. Each such column is added in turn, until the rows that share them all are
 * mostly duplicates. Two signs show that they are: they agree in sex, and the other columns foretell the
 * birth. */
#pragma once

#include "matching/profile/naming.h"

/* Whether the column's role or values are those of a birth. */
bool traits_is_birth(const struct profile *profile, const struct table_stats *stats, uint32_t column);

/* Fills in `found`, unless the file has no such columns or one of the `names` goes with them. Free its
 * namesakes. */
bool traits_find(struct naming *found, struct sampled_rows sample, const struct table_stats *stats,
                 const struct naming *names, size_t name_count);
