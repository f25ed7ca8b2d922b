/* What the supervisor does while the topology works: it feeds the spools, hears signals, serves the control
 * socket and the metrics, watches for stalls, and gets the commits onto the disk. */
#pragma once

#include <poll.h>

#include "runtime/control/control.h"
#include "runtime/control/metrics.h"
#include "runtime/supervisor/watch.h"

struct duties {
    struct run *run;
    struct control control;
    struct metrics *metrics;
    struct watch watch;
    double asked_to_stop_at;
    double synced_at;
    uint64_t synced_batch;
    ARRAY(struct pollfd) awaited;
};

/* Close them even after a failure. */
int duties_open(struct duties *duties, struct run *run, struct error *error);
/* `failure` is what ended the run, or NULL. */
void duties_close(struct duties *duties, const struct error *failure);

/* Waits for something to do, at most this long, and does it. A child's end also wakes it. */
int duties_attend(struct duties *duties, int milliseconds, struct error *error);

/* Returns once all that is committed will outlast a power cut, and says so on the board. */
int duties_sync(struct duties *duties, struct error *error);
