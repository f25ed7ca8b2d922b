/* What a change does to the clusters, as openapi.json's Outcome without its `version`. Each function returns
 * NULL after an error. */
#pragma once

#include "report/evaluate/differences.h"
#include "server/call.h"

json_t *outcome_between(const struct clustering *before, const struct clustering *after);

/* What these decisions would do. The call must be on a lane. */
json_t *outcome_of_decisions(struct call *call, const json_t *decisions);

/* What a command would do to the served state: `words` are its name and its flags, and --dry-run is added.
 * A dry run forks and takes signals, so it cannot share a process with the server's threads. */
json_t *outcome_of_dry_run(struct call *call, const struct text_list *words);
