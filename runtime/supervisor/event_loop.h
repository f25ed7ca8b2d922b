/* What the supervisor does while the topology works: it feeds the spools, hears signals, serves the control
 * socket and the metrics, watches for stalls, and gets the commits onto the disk and removed data off it. */
#pragma once

#include <poll.h>

#include "redis/data_folder.h"
#include "runtime/control/control.h"
#include "runtime/control/metrics.h"
#include "runtime/supervisor/watch.h"

struct event_loop {
    struct run *run;
    struct control control;
    struct metrics *metrics;
    struct watch watch;
    double asked_to_stop_at;
    double synced_at, rewrite_retry_at;
    struct folder_sync sync;
    uint64_t synced_batch,
        synced_commits; /* the shared status's `stored` and `committed`, as the last sync began */
    ARRAY(struct pollfd) awaited;
};

/* Close them even after a failure. */
int event_loop_open(struct event_loop *loop, struct run *run, struct error *error);
/* `failure` is what ended the run, or NULL. */
void event_loop_close(struct event_loop *loop, const struct error *failure);

/* Waits for something to do, at most this long, and does it. A child's end also wakes it. */
int event_loop_run_once(struct event_loop *loop, int milliseconds, struct error *error);

/* Before the topology starts: sets about erasing what a killed run has left on the disk. */
int event_loop_begin(struct event_loop *loop, struct error *error);
/* After the last batch: returns once all that is committed is on the disk. */
int event_loop_sync(struct event_loop *loop, struct error *error);
/* After the last write: returns once all that was removed is off the disk, or has warned that it is not. */
int event_loop_erase(struct event_loop *loop, struct error *error);
