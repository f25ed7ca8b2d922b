/* The head: the one task that runs doppel's own supervisor, with the spout, the committer, the gateway to the
 * bolts' tasks, and the proxy through which commands reach it. It outlasts its inputs, and writes no files.
 */
#pragma once

#include <jansson.h>

#include "common/base/error.h"

/* `json` is a job. Returns 0 once `doppel kill` has drained the topology. */
int head_serve(const json_t *json, const char *link_path, struct error *error);
