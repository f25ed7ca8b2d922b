/* One command's use of a topology: its inputs and its state, from opening them to the last commit. */
#pragma once

#include "redis/claim.h"
#include "redis/rewriter.h"
#include "redis/state.h"
#include "runtime/supervisor/backend.h"
#include "runtime/supervisor/shared_status.h"
#include "runtime/supervisor/sidecar.h"
#include "runtime/supervisor/snapshots.h"
#include "spout/input.h"

enum run_purpose {
    RUN_FEED,    /* add the inputs to the state */
    RUN_REBUILD, /* drop all that was derived from the stored records, and derive it again */
    RUN_ERASE,   /* answer a question that changes the state, and end */
    RUN_LOOK_UP, /* answer one that does not; nothing is written */
};

/* Where the bolts run on other machines, one child stands in for them all. It returns 0 once `release` has
 * been closed. */
struct stand_in {
    int (*serve)(const void *context, const struct run *run, int release, struct error *error);
    const void *context;
};

struct run {
    enum run_purpose purpose;
    struct topology *topology; /* the one that was given, or else `saved_topology` */
    struct topology saved_topology;
    input_array inputs;
    struct text_pool absent; /* see spout/absent.h */
    struct wiring wiring;
    struct shared_status *shared;
    struct buffer url; /* of the user's Redis, with its password from wherever that was given */
    struct backend backend;
    struct store *store;
    struct claim claim;
    struct state state;         /* as it was when the topology last started; once that has ended, as it is */
    struct snapshots snapshots; /* as they were when it last started */
    uint64_t first_epoch, epoch;
    uint64_t records_at_start, restarts, compactions;
    bool is_recovering;
    bool was_killed;                 /* by `doppel kill` */
    bool was_hung_up;                /* SIGHUP, and nothing else, made it drain */
    char stall[360];                 /* what holds it up, or empty: see watch.h */
    struct rewriter rewriter;        /* used only with a state folder */
    struct sidecar *sidecar;         /* or NULL; set it before supervising */
    const struct stand_in *stand_in; /* the same */
    double started_at;
    int signals; /* a signalfd: from run_open on, signals are only heard there */
};

/* Opens the inputs and the state, and refuses whatever does not fit. The topology gains what the state
 * remembers of its sources, and any id column that is recognised. `backend` is one that is open already,
 * which the run takes over, or NULL for the one that the topology names. Close the run even after a failure.
 */
int run_open(struct run *run, enum run_purpose purpose, struct topology *topology, struct backend *backend,
             struct error *error);
void run_close(struct run *run);

/* Connects afresh as the state's writer, begins an epoch and loads the state. */
int run_reconnect(struct run *run, struct error *error);

/* While no child runs: stores the topology's settings as they now are, and drops all that was derived from
 * the records. The children derive it again when they start, and then read on. */
int run_unbuild(struct run *run, struct error *error);

/* While the children wait: compacts it, and loads it again. If Redis refuses, as for lack of memory,
 * it warns and leaves the state as it was. */
int run_compact(struct run *run, struct error *error);

/* After the last batch: marks the run as finished, unless it was cut short, and loads the state. */
int run_conclude(struct run *run, struct error *error);

/* What the report says about the run itself. */
json_t *run_figures(const struct run *run);
