/* From the question slot's answer to the replies that questions.h describes. */
#pragma once

#include "runtime/supervisor/run.h"

/* A list with a reply for each asker, in their order; or NULL after an error. It is empty until the answer is
 * ready. An erasure is ready when the private Redis's disk is rid of it too. */
json_t *replies_collect(struct run *run, struct error *error);
