/* deduplicated.csv: one record for each cluster, in the input's columns. Each cell has the value that most of
 * the cluster's records have; among equally common ones the longest, and then the oldest. Missing cells have
 * no vote. The id is the cluster's, and a row is written when its cluster's newest record has been read. */
#pragma once

#include "report/sections.h"

/* `oldest` has each record's cluster, as its oldest record; `sizes` has each cluster's size at that record.
 */
int merged_write(const struct results *results, const uint32_t *oldest, const uint32_t *sizes,
                 struct error *error);
