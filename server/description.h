/* Holds each request against openapi.json, so that no route takes a parameter or a member that it would
 * ignore. The handlers can then count on the names and the types, and check only the values. */
#pragma once

#include "server/call.h"

/* The text of openapi.json. */
extern const char served_description[];

/* The same as JSON, which the caller frees. Any number of threads may read it. */
json_t *description_load(void);

/* Refuses a query or a body that the route's description does not allow. */
int description_check(const json_t *description, const char *method, const char *path, struct call *call);
