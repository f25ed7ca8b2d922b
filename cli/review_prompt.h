/* Asking about pairs on the terminal, with one key for each answer. */
#pragma once

#include "report/review/reviewer.h"

/* Asks the reviewer's questions, or if that is NULL, those of the array `fixed`, until there are no more, or
 * the person stops, or a signal comes. Returns the answers, as {"id_a","id_b","decision"}; none of them has
 * been stored. */
json_t *review_prompt_run(struct reviewer *reviewer, const json_t *fixed);
