/* From the question slot's answer to the replies that questions.h describes. */
#pragma once

#include "runtime/supervisor/run.h"

/* Adds the JSON text of a reply for each asker, in their order. It adds none after an error, or until the
 * answer is ready. An erasure is ready when the private Redis's disk is rid of it too. */
int replies_collect(struct run *run, struct text_pool *replies, struct error *error);
