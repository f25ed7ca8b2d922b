/* Opening a stored state to read it, whether or not a topology is running on it. */
#pragma once

#include "redis/state.h"
#include "runtime/supervisor/backend.h"
#include "runtime/supervisor/snapshots.h"
#include "runtime/topology/topology.h"

/* Which state the user means: a folder or a Redis URL, and its name there. Each is NULL if not given. */
struct stored_flags {
    char *state, *redis, *name;
};

struct stored {
    struct backend backend;
    char *name;
    struct store *store;
    struct state state;
    struct snapshot_file snapshot; /* of its score bolt */
};

/* If records have expired since the state last ran, it deletes them first. Close it even after a failure. */
int stored_open(struct stored *stored, const struct stored_flags *flags, struct error *error);
/* This one deletes nothing, and also takes a state whose rebuild was interrupted. */
int stored_open_unbuilt(struct stored *stored, const struct stored_flags *flags, struct error *error);
void stored_close(struct stored *stored);

/* The topology that the state last ran with, and the model that it was given, if any. Free the topology even
 * after a failure. */
int stored_load_topology(const struct stored *stored, struct topology *topology, struct error *error);

/* Gives a topology the state's name and place, so that it can run on `stored->backend`. */
int stored_lend_home(const struct stored *stored, const struct stored_flags *flags, struct topology *topology,
                     struct error *error);

/* For RUN_ERASE. If the state's runs have printed their events, it turns them on, so that those of this
 * change wait in the state for the next run to print. */
int stored_keep_events(const struct stored *stored, struct topology *topology, struct error *error);
