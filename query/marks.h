/* Which differences between records the matcher does not see, so that a reader need not be shown them. It
 * needs only a model, and compares each column by itself. */
#pragma once

#include <jansson.h>

#include "matching/model/model.h"

/* `base` and each of `rows` map columns to texts. Returns {"base":MARKS,"rows":[MARKS]}. MARKS maps some of a
 * record's filled columns to a word:
 *
 * - "no_evidence": the column is not compared;
 * - "filler": the value counts as empty;
 * - "same": the value is written otherwise than the base's, and counts as equal to it. */
json_t *marks_find(const struct model *model, const json_t *base, const json_t *rows);
