/* Notices a process, or a Redis, that makes no progress.
 *
 * The topology is stalled if the oldest uncommitted batch stays uncommitted, and none of the processes that
 * have yet to finish it is at work. A process is at work while it uses the processor. But a bolt must also
 * raise its heartbeat (see heartbeat.h): it is taken to be in an endless loop once it has computed without
 * that for half of `stall_after`, and for as long as a slow pass over its memory would take. A process that a
 * signal has stopped is always a stall. Redis is stalled if it does not answer a ping; for the private one,
 * only if it does not use the processor either.
 *
 * After half of `stall_after` the run says that it is stalled. After the whole, a stopped process is
 * continued, and anything else restarts the topology. A restart cannot hurry a disk, Storm or the reader of a
 * sink, so those are only reported. */
#pragma once

#include "runtime/control/process_stats.h"
#include "runtime/supervisor/run.h"

/* Starts zeroed. */
struct watch {
    double looked_at;
    ARRAY(struct process_stats) children; /* by instance; empty while the topology is not running */
    ARRAY(struct beat {
        uint64_t heartbeats;
        double busy_seconds; /* the child's, when they were last seen to rise */
    }) beats;                /* the same */
    uint64_t progress;       /* a sum that grows with each commit and each delivery */
    double spout_busy_seconds;
    double idle_seconds;
    struct process_stats redis;
    double ping_seconds, redis_idle_seconds;
};

/* Call them as the topology starts, and once it has stopped. */
void watch_begin(struct watch *watch, const struct run *run);
void watch_end(struct watch *watch, struct run *run);

/* Call it often; it looks when that is due, and sets `run->stall`. `waited` is how long the supervisor has
 * been waiting for a reply from Redis, or 0. Fails with STATUS_RETRY when the topology must restart. */
int watch_look(struct watch *watch, struct run *run, double waited, struct error *error);
