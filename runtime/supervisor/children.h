/* The processes of a topology. They start together and stop together, and they die with the supervisor. */
#pragma once

#include <sys/types.h>

#include "runtime/supervisor/run.h"

struct children {
    const struct run *run;
    ARRAY(pid_t) pids; /* by instance; 0 once it has been collected, or if it runs elsewhere */
    bool was_refused;  /* one ended by itself, with STATUS_RETRY */
    int release;       /* closing this pipe tells the children that are done to exit */
};

/* Stop the children even after a failure. */
int children_start(struct children *children, const struct run *run, struct error *error);

/* Collects those that have ended. `*done` once the last batch is committed and all have gone. A child that
 * was killed, or that lost Redis, gives STATUS_RETRY. */
int children_check(struct children *children, bool *done, struct error *error);

/* Kills and collects any that are left. */
void children_stop(struct children *children);
