/* The result files of the state as it is now. They are written to the run's scratch folder, and removed from
 * it at once, so that no copy of a record outlasts the request. The call must be on a lane. */
#pragma once

#include "server/call.h"

void files_list(const struct call *call, struct text_list *names);

/* {"report", "profile"}, or NULL after an error. */
json_t *files_report(struct call *call);

/* A descriptor of one that is listed, or -1 after an error. */
int files_open(struct call *call, const char *name);
