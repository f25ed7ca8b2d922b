/* Putting a profile_report of the columns (matching/profile/profile_report.h) into words. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "common/text/text.h"

/* A column's share as a whole percentage, which is 0% or 100% only if it is exactly so. */
struct grouped profile_percent(const json_t *column, const char *key);

/* Appends a list of values and their counts: "Natal (12), Recife (7)". Long values are cut. */
void profile_list_values(const json_t *values, struct buffer *out);

/* A line of the summary for each of the id, the truth and the ignored columns, where there are any. */
void profile_summarise_others(const json_t *profile_report, FILE *out);

/* Prints the columns of companions and of the occasion, each with the reason. */
void profile_summarise_subjects(const json_t *profile_report, FILE *out);
