/* Reaching a running topology, and putting a question to it or to a stored state. */
#pragma once

#include "cli/stored.h"
#include "runtime/control/running.h"
#include "runtime/supervisor/run.h"

/* Leaves in `found` the running topologies that fit the flags. `name` may also be a supervisor's process id.
 */
int ask_find(const struct stored_flags *flags, running_list *found, struct error *error);

/* As ask_find, but anything other than one topology is an error. */
int ask_find_one(const struct stored_flags *flags, running_list *found, struct error *error);

/* Sends a request of questions.h, which it takes over, to the topology that is running on the state; if none
 * is, starts one for `purpose`. NULL after an error. */
json_t *ask_question(const struct stored_flags *flags, enum run_purpose purpose, json_t *request,
                     struct error *error);
