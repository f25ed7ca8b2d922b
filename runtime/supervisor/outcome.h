/* Running a topology to its result files and closing summary, for `run`, `rebuild` and `serve`. */
#pragma once

#include "runtime/supervisor/run.h"

/* `backend` is as for run_open. */
int outcome_produce(enum run_purpose purpose, struct topology *topology, struct backend *backend,
                    struct error *error);

/* Feeds the inputs, if there are any, and goes on until it is asked to stop. */
int outcome_serve(struct topology *topology, struct sidecar *sidecar, struct error *error);
