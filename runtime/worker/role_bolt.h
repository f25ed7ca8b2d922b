/* A bolt's process: receive a piece, execute, send. Look-ups and the progress of the commits reach it in the
 * batches' headers, so it needs nothing but its description and its wires. */
#pragma once

#include "runtime/worker/meter.h"
#include "runtime/worker/tracer.h"
#include "runtime/worker/transport.h"

/* Returns after the run's last batch. `description` is as in description.h, and `trace` may be NULL. */
int role_bolt(const json_t *description, struct transport *transport, struct meter *meter,
              struct trace *trace, struct error *error);
