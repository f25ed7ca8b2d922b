/* What a running topology says of itself, to `doppel list`, `doppel monitor` and Prometheus. */
#pragma once

#include "runtime/supervisor/run.h"

/* One of: restoring, active, inactive, draining, stalled, recovering. */
const char *status_word(const struct run *run);
/* False for the last two. */
bool status_is_healthy(const struct run *run);

json_t *status_to_json(const struct run *run);

/* What tells one state's home from another's: a folder's real path, or a Redis without its password. For the
 * caller to free; empty for a state that does not last. */
char *status_home(const char *folder, const struct redis_address *address);
