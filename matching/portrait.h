/* A profile described for people, as JSON: docs/report.md lists the members. The figures come from a sample
 * that is spread evenly over the rows. */
#pragma once

#include <jansson.h>

#include "matching/profile/profile.h"
#include "matching/rows.h"
#include "matching/words.h"

json_t *portrait_make(const struct profile *profile, const struct rows *rows, const struct words *words);

/* A copy that holds nothing from any record. */
json_t *portrait_without_values(const json_t *portrait);
