/* Tries a change on a copy of a state. The copy is in the memory of a private Redis, and has no sinks, so
 * nothing of it reaches the state, the disk or a listener. */
#pragma once

#include "runtime/supervisor/run.h"
#include "runtime/supervisor/stored.h"

/* Reads the copy. It may be called again with the same `context`, if it has failed with STATUS_RETRY. */
typedef int dry_run_reader(void *context, struct store *store, const struct state *state,
                           struct error *error);

struct dry_run_readers {
    dry_run_reader *read;
    void *before, *after; /* its context on either side of the change */
};

/* Runs the topology on the copy for RUN_REBUILD, or for RUN_ERASE with a `request` (see questions.h). It
 * removes the topology's sinks, and its `state` and `redis`. */
int dry_run(const struct stored *stored, struct topology *topology, enum run_purpose purpose,
            const json_t *request, struct dry_run_readers readers, struct error *error);
