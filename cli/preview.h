/* Shows how a change affects the clusters of a state, before or after it is made. */
#pragma once

#include "report/evaluate/differences.h"
#include "runtime/control/dry_run.h"

/* Tries the change as dry_run does. Prints the records whose clusters would change, and says how many. */
int preview_change(const struct stored *stored, struct topology *topology, enum run_purpose purpose,
                   const json_t *request, struct error *error);

/* Says how many clusters have merged and split, and lists their records on `out` unless that is NULL. */
void preview_report(const struct clustering *before, const struct clustering *after, bool is_dry, FILE *out);
