/* Every route. openapi.json describes them, and a request may have only the parameters and the members
 * that it names: see description.h. */
#pragma once

#include "server/call.h"

struct route {
    const char *method, *path;
    call_handler *handle;
    enum lane_kind lane;
    const char *text, *type; /* in place of a handler: a file that is built in */
};

/* It ends with an entry that has no path. */
extern const struct route routes[];

bool routes_need_token(const char *path);

/* NULL after an error. */
const struct route *routes_find(const char *method, const char *path, struct call *call);
