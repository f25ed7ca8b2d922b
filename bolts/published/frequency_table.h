/* The global frequency table of Belinski's Figure 3.5: every term, the most frequent first. A term's
 * position is the figure's "Seq.". A new term goes last, and a term passes only those that it outnumbers.
 * A zeroed table is empty. */
#pragma once

#include <stdbool.h>

#include "common/containers/array.h"

struct frequency_table {
    u32_array counts, positions; /* by term id; positions count from 1 */
    u32_array terms;             /* by position, less one */
};

/* Counts one more record with `term`, which is known or else the next id. Returns whether its position
 * changed; a new term's has. */
bool frequency_table_raise(struct frequency_table *table, uint32_t term);

/* Rarest first, which is by falling position. */
void frequency_table_sort(const struct frequency_table *table, uint32_t *terms, size_t count);

void frequency_table_free(struct frequency_table *table);
