/* A profile described for people, as JSON: docs/reference/report.md lists the members. The figures come from
 * a sample that is spread evenly over the rows. */
#pragma once

#include <jansson.h>

#include "matching/profile/profile.h"
#include "matching/records/raw_values.h"
#include "matching/words.h"

json_t *profile_report_make(const struct profile *profile, const struct raw_values *rows,
                            const struct words *words);

/* A copy that holds nothing from any record. */
json_t *profile_report_without_values(const json_t *profile_report);
