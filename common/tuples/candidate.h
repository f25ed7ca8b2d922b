/* The answer to a look-up: its candidates, which travel in PART_MATCHES, and the reason for each.
 *
 * A bolt that scores gives the reasons as lines in the PART_EVENTS of a BATCH_QUERY, which go straight to the
 * committer. A line is the pair's pair_key in decimal, a space, and the text. */
#pragma once

#include "common/tuples/pair.h"

#define MOST_CANDIDATES_WANTED 1000 /* for each record that is looked up */

/* For qsort: by the record that was looked up, and then its best candidate first. */
int match_best_first(const void *a, const void *b);

void candidate_append_reason(struct buffer *lines, const struct match *pair, const char *reason);

/* Appends to `reasons` that of each pair, with a NUL after it. It is empty if the lines have none. */
void candidates_find_reasons(struct buffer *lines, const struct match *pairs, size_t count,
                             struct buffer *reasons);
