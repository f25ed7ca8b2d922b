/* Opening a stored state to read it, whether or not a topology is running on it. */
#pragma once

#include "redis/state.h"
#include "runtime/supervisor/backend.h"
#include "runtime/topology/topology.h"

struct stored_flags {
    char *state, *redis, *name;
};

/* Entries of an option table, for a `struct stored_flags` at `offset` in the command's settings. */
#define STORED_FLAGS(offset)                                                                                 \
    {"state", OPTION_TEXT, (offset) + offsetof(struct stored_flags, state), .value_name = "DIR",             \
     .help = "the state's folder"},                                                                          \
        {"redis", OPTION_TEXT, (offset) + offsetof(struct stored_flags, redis), .value_name = "URL",         \
         .help = "or the Redis that holds it"},                                                              \
    {                                                                                                        \
        "name", OPTION_TEXT, (offset) + offsetof(struct stored_flags, name),                                 \
            .value_name = "NAME", .help = "its name, where there are several"                                \
    }

struct stored {
    struct backend backend;
    char *name;
    struct store *store;
    struct state state;
};

/* Close it even after a failure. */
int stored_open(struct stored *stored, const struct stored_flags *flags, struct error *error);
/* The same, but it also takes a state whose rebuild was interrupted. */
int stored_open_unbuilt(struct stored *stored, const struct stored_flags *flags, struct error *error);
void stored_close(struct stored *stored);

/* Gives a topology the state's name and place, so that it can run on `stored->backend`. */
int stored_lend_home(const struct stored *stored, const struct stored_flags *flags, struct topology *topology,
                     struct error *error);
