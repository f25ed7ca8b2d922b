/* HTTP for monitoring: /metrics in Prometheus's text format, and /healthz. It runs in the supervisor's loop.
 */
#pragma once

#include "runtime/supervisor/run.h"

struct metrics;

/* `address` is PORT, which listens on loopback, or HOST:PORT. */
struct metrics *metrics_open(const char *address, const struct run *run, struct error *error);
/* These take NULL for a run without metrics. */
void metrics_close(struct metrics *metrics);
int metrics_descriptor(const struct metrics *metrics);
void metrics_serve(struct metrics *metrics);
