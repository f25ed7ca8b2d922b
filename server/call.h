/* One request to the API, as its route's handler sees it. */
#pragma once

#include "server/service.h"

enum {
    CODE_BAD_REQUEST = 400,
    CODE_NOT_FOUND = 404,
    CODE_WRONG_METHOD = 405,
    CODE_CONFLICT = 409,
    CODE_FAILED = 500,
};

struct call {
    struct service *service;
    json_t *query, *body; /* without a body, an empty object */
    struct lane *lane;    /* held, and up to date; NULL for a route that has none */
    void *context;        /* as given to call_within */

    /* The answer is a reply, or one that is JSON text already, or else an open file to download. */
    json_t *reply;
    struct buffer reply_text;
    int file;
    const char *file_name;

    /* Without a `code`, the error's status gives one. A usage error is then the request's fault, or on a
     * lane the state's refusal. */
    struct error error;
    unsigned code;
    bool has_index;
    size_t index;
    json_t *details;          /* more members for the error's reply, or NULL */
    char allowed_methods[64]; /* with CODE_WRONG_METHOD, for the Allow header */
};

/* Returns 0 with an answer, or -1 with an error. */
typedef int call_handler(struct call *call);

/* These return -1 after an error. */
int call_fail(struct call *call, unsigned code, const char *format, ...) PRINTF_LIKE(3);
/* Refuses a request that was made for another state of things. `kind` is the reply's `conflict`. */
int call_conflict(struct call *call, const char *kind, const char *format, ...) PRINTF_LIKE(3);
/* Says which item of the request's list the error is about. */
int call_blame(struct call *call, size_t index);
/* A parameter that is required. */
int call_text(struct call *call, const char *name, const char **text);
/* Leaves `*number` as it is if the parameter is not there. */
int call_number(struct call *call, const char *name, uint64_t least, uint64_t most, uint64_t *number);
/* As json_unpack. `shape` shows the user what is wanted, where openapi.json allows more than the format. */
int call_unpack(struct call *call, json_t *json, const char *shape, const char *format, ...);
int call_require_clusters(struct call *call);
/* Refuses an empty list, or one of more than `most` items. */
int call_require_list(struct call *call, const json_t *list, const char *name, size_t most);

/* Runs the handler, on a lane unless that is NO_LANE. */
int call_run(struct call *call, enum lane_kind kind, call_handler *handle);
/* For a call on no lane: the reply of another handler to the same request, or NULL after its error. */
json_t *call_within(struct call *call, enum lane_kind kind, call_handler *handle, void *context);

/* Sends a request of questions.h, which it takes over, to the topology. NULL after an error. */
json_t *call_ask(struct call *call, json_t *request);
