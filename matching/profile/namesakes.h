/* Pairs the rows that share a name, or what stands in for one. */
#pragma once

#include "matching/profile/naming.h"

/* Fills in the naming's `namesakes` and `repeats`. */
void namesakes_find(struct sampled_rows sample, const struct table_stats *stats, struct naming *naming);

/* Keeps as many as are worth comparing, evenly spread. */
void namesakes_thin_out(u64_array *pairs, uint32_t column_count);
