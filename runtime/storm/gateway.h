/* The process that stands in for all the bolts, beside the supervisor on the head. It starts their tasks for
 * one epoch, carries the wires of the spout and the committer, and copies the tasks' reports to the shared
 * status.
 *
 * It ends with STATUS_RETRY when a task has been restarted, has fallen silent, or has missed a packet. The
 * supervisor then recovers as from any child's death. For a task that Storm has yet to start, it waits. */
#pragma once

#include "runtime/supervisor/run.h"

struct gateway_settings {
    const char *link_path;
    const char *folder; /* in which the tasks are to work */
};

/* A `struct stand_in`'s function, whose context is a `struct gateway_settings`. */
int gateway_serve(const void *settings, const struct run *run, int release, struct error *error);
