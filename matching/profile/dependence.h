/* Whether the values of one column foretell those of another, among the sampled rows. */
#pragma once

#include "matching/profile/column_stats.h"

/* Of the rows that share a value of `key`, the share that differ in `other` by more than so many typing
 * errors. It is -1 if too few rows share one. */
double column_share_differing(const struct table_stats *stats, uint32_t key, uint32_t other, unsigned slips);

/* How far the rows that share a value of `key` agree in `other`, on the way from chance (0) to always (1). */
double column_foretelling(const struct table_stats *stats, uint32_t key, uint32_t other);
