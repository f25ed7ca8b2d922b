/* Whether a command's inputs and settings fit the stored state, and what the state takes from them. */
#pragma once

#include "redis/state.h"
#include "runtime/topology/topology.h"
#include "spout/input.h"

struct applicant {
    const struct topology *topology;
    struct input *inputs;
    size_t input_count;
    bool rebuilds; /* in place of reading inputs */
    struct state *state;
    const struct redis_address *address; /* of the state's Redis */
};

/* Checks that the inputs agree with each other and with the spout's options. It needs no state. */
int admission_check_inputs(const struct applicant *applicant, struct error *error);

/* Refuses a contradiction with the state; or else updates that, binds the inputs to its schema, and adds
 * the writes that open the run. */
int admission_enter(const struct applicant *applicant, struct buffer *writes, struct error *error);
