/* Decides which fields of a duplicate change, and how. */
#pragma once

#include "datasets/profile.h"

/* Makes the record's share of changes, or as many as its fields can take. Values that replace the person's
 * own come from `stranger`. */
void corrupt_draft(struct draft *draft, const struct draft *stranger, const struct profile *profile,
                   const struct generator_settings *settings);
