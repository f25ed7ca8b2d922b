/* What a process counts of its own work, for whoever started it. */
#pragma once

#include <sys/types.h>

#include "common/bolt.h"

/* Replayed batches are not counted, but work done again after a restart is. */
struct meter {
    pid_t pid;
    uint64_t deaths;
    bool is_open;   /* its bolt has accepted its settings */
    uint64_t batch; /* the number of the last that it has finished */
    uint64_t tuples_in, tuples_out, bytes_out, batches;
    uint64_t true_pairs_out; /* see tracer.h */
    uint64_t heartbeats;     /* see heartbeat.h */
    double busy_seconds;
    uint64_t counters[BOLT_MOST_COUNTERS];
    struct error failure; /* why it gave up, for the supervisor to tell */
    /* For a bolt under Storm, whose `pid` is another machine's: what it has reported of itself. */
    struct remote {
        bool is_remote, has_started;
        char host[72];
        uint64_t ticks, resident_bytes;
    } remote;
};
