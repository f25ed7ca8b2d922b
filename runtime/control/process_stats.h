/* What the kernel says of a process. It tells a long computation from a stall, with no help from the process.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "runtime/worker/meter.h"

struct process_stats {
    uint64_t ticks; /* of processor time, over all its threads */
    uint64_t resident_bytes;
    double busy_seconds; /* `ticks`, in seconds */
    bool is_working;     /* it is running or ready to, or it has used processor time since the last look */
    bool is_stopped;     /* by a signal, so SIGCONT makes it go on */
    bool is_traced;      /* stopped by a debugger */
    bool awaits_disk;
    bool awaits_storm; /* it is a task that Storm has yet to start */
};

/* Looks again. `stats` starts zeroed, and is zeroed for a process that has gone. */
void process_stats_update(struct process_stats *stats, pid_t pid);
/* The same for the process behind a meter, on this machine or another. */
void process_stats_update_from(struct process_stats *stats, const struct meter *meter);
