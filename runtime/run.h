/* One `doppel run`: a topology, its inputs and its state, from opening them to the last commit. */
#pragma once

#include "redis/state.h"
#include "runtime/backend.h"
#include "runtime/board.h"
#include "spout/input.h"

struct run {
    const struct topology *topology;
    ARRAY(struct input) inputs;
    struct wiring wiring;
    struct board *board;
    struct backend backend;
    struct store *store, *claim;
    struct state state; /* as it was when the topology last started; after run_execute, as it is */
    uint64_t first_epoch, epoch;
    uint64_t restarts;
    double started_at;
    int signals; /* a signalfd: from run_open on, signals are only heard there */
};

/* Opens the inputs and the state, and refuses whatever does not fit. Close the run even after a failure. */
int run_open(struct run *run, const struct topology *topology, struct error *error);
void run_close(struct run *run);

/* Runs the topology until its input ends or a signal asks it to drain. It restarts after a crash. */
int run_execute(struct run *run, struct error *error);

/* Connects afresh as the state's writer, begins an epoch and loads the state. */
int run_connect(struct run *run, struct error *error);

/* What the report says about the run itself. */
json_t *run_figures(const struct run *run);
