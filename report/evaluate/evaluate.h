/* Measures a file of pairs or clusters, from any tool, against a truth. Each function returns the figures of
 * truth_quality, or NULL after an error. */
#pragma once

#include "common/tuples/truth.h"
#include "report/evaluate/verdicts.h"

/* The truth is that of the records in `records_path`, which has been read into `ids` and `truth`. An id that
 * they lack is an error. */
json_t *evaluate_by_records(const char *path, const struct verdict_form *form, const char *records_path,
                            const struct text_pool *ids, const struct truth *truth, struct error *error);

/* The truth is exactly the pairs in `true_path`, which is read as `reading` says. If that labels only some
 * pairs, only those count, and the figures gain "false_pairs": how many are labelled as two entities. */
json_t *evaluate_by_pairs(const char *path, const struct verdict_form *form, const char *true_path,
                          const struct reading *reading, struct error *error);
