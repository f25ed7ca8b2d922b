/* Whether a command's inputs and settings fit the stored state, and what the state takes from them. */
#pragma once

#include "runtime/supervisor/run_request.h"

/* Checks that the inputs agree with each other and with the spout's options. It needs no state. */
int admission_check_inputs(const struct run_request *request, struct error *error);

/* Refuses a contradiction with the state; or else updates that, binds the inputs to its schema, and adds
 * the writes that open the run. */
int admission_enter(const struct run_request *request, struct buffer *writes, struct error *error);
