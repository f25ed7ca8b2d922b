/* POST /api/decisions. */
#pragma once

#include "server/call.h"

call_handler decide_store;

/* Refuses a list that does not have the shape that this route takes. */
int decide_check_shape(struct call *call, const json_t *decisions);
