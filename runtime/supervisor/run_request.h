/* A command that asks to run on a state. */
#pragma once

#include "redis/state.h"
#include "runtime/topology/topology.h"
#include "spout/input.h"

struct run_request {
    struct topology *topology;
    struct input *inputs;
    size_t input_count;
    bool rebuilds; /* in place of reading inputs */
    struct state *state;
    const struct redis_address *address; /* of the state's Redis */
    struct store *store;
    struct text_pool *absent; /* gets the ids that full inputs lack */
};
