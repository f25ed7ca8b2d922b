/* What differs between two files of clusters. Clusters are compared by their members, so the files may name
 * them differently. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "report/evaluate/verdicts.h"

/* Writes a CSV row to `out`, unless it is NULL, for each record that only one file has or whose cluster has
 * merged or split. Returns how many records each kind of change has, or NULL after an error. */
json_t *differences_list(const char *old_path, const char *new_path, const struct verdict_form *form,
                         FILE *out, struct error *error);
