/* Running a topology to its result files and closing summary, for `run` and `rebuild`. */
#pragma once

#include "runtime/supervisor/run.h"

/* `backend` is as for run_open. */
int outcome_produce(enum run_purpose purpose, const struct topology *topology, struct backend *backend,
                    struct error *error);
