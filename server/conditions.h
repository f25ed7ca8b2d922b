/* Holds a request's decisions against what its sender was looking at: openapi.json's `was` and `shown`. */
#pragma once

#include "server/call.h"

struct checked {
    bool is_repeated; /* every pair has the decision already, so there is nothing to do */
    /* Otherwise what the topology must be sent: the withdrawal of each decision that is replaced, and then
     * the new ones. */
    json_t *steps;
};

/* `decisions` have the right shape, and `shown` may be NULL. A refusal has a `conflict` among its details.
 * The call must be on no lane. The caller frees `steps`, even after a failure. */
int conditions_check(struct call *call, const json_t *decisions, json_t *shown, struct checked *checked);
