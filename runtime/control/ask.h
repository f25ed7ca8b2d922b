/* Reaching a running topology, and putting a question to it or to a stored state. */
#pragma once

#include "runtime/control/running.h"
#include "runtime/supervisor/run.h"
#include "runtime/supervisor/stored.h"

/* Leaves in `found` the one running topology that fits the flags, whose `name` may also be a supervisor's
 * process id. None, or several, is an error. */
int ask_find_one(const struct stored_flags *flags, running_list *found, struct error *error);

/* Returns once its supervisor has exited; at once if that is on a cluster. */
void ask_await_end(const struct running *running);

/* Sends a request of questions.h, which it takes over, to the topology that is running on the state; if none
 * is, starts one for `purpose`. NULL after an error. */
json_t *ask_question(const struct stored_flags *flags, enum run_purpose purpose, json_t *request,
                     struct error *error);
