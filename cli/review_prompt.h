/* Asking about pairs on the terminal, with one key for each answer. */
#pragma once

#include "query/reviewer.h"

/* Asks the questions that `reviewer` chooses; or, if it is NULL, those in the array `fixed`. It goes on until
 * there are no more, the person stops, or a signal comes. Returns the answers as an array of
 * {"id_a","id_b","decision"}, for the caller to store. */
json_t *review_prompt_run(struct reviewer *reviewer, const json_t *fixed);
