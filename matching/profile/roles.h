/* Infers the columns' roles and the entity.
 *
 * A header is believed unless the values contradict it. Without one, a column's own values decide where they
 * can, as e-mail addresses do. The rest is settled by what else the row holds: old dates beside people's
 * names are births, and small numbers beside a street are house numbers. */
#pragma once

#include "matching/profile/column_stats.h"
#include "matching/profile/profile.h"

/* Changes only what is not settled, and settles what rests on enough values. */
void roles_infer(struct profile *profile, const struct raw_values *rows, const struct table_stats *stats,
                 const struct words *words);
