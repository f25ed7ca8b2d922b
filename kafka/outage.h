/* Waiting for a cluster that has gone away. A zeroed outage has not begun. */
#pragma once

#include <stdbool.h>

#include "common/base/error.h"

struct kafka_outage {
    double since;      /* by clock_seconds, or 0 */
    bool has_answered; /* the cluster has, to this process */
    bool is_known;     /* or to an earlier one, as the state shows */
};

/* Takes the `error` of an attempt that began at `began_at`, and returns 0 if another is worth making. It
 * warns of the first in a row. `was_refused` is kafka_client_was_refused's answer. */
int kafka_outage_bear(struct kafka_outage *outage, double began_at, double patience, bool was_refused,
                      struct error *error);
/* After an attempt that has succeeded. */
void kafka_outage_end(struct kafka_outage *outage, const char *topic);
