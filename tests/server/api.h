/* A real `doppel serve` on a free port of loopback, and requests to it. Every reply is held against
 * server/openapi.json, so that no test passes on a shape that the file does not describe. */
#pragma once

#include <jansson.h>

#include "tests/support/live.h"

struct api {
    struct process process;
    int port;
    const char *token;
};

/* Waits until it listens. */
struct api api_adopt(struct process process);
#define api_start(...) api_adopt(doppel_start("serve", "--listen", "0", "--name", live_name(), __VA_ARGS__))
/* Waits until the inputs have been read. */
void api_settle(const struct api *api);

struct response {
    int code;
    const char *headers, *body;
};

int api_connect(const struct api *api);
/* Sends these very bytes on a new connection, and reads until that is closed. */
struct response api_send_raw(const struct api *api, const char *request);
/* With the token. `target` is the path and the query; `body` may be NULL. */
struct response api_send(const struct api *api, const char *method, const char *target, const char *body);

/* The same, failing the test on another status code. In `body`, ' stands for ". The reply lives to the end of
 * the test. */
json_t *api_expect(const struct api *api, int code, const char *method, const char *target, const char *body);
#define api_get(api, target) api_expect(api, 200, "GET", target, NULL)
#define api_post(api, target, body) api_expect(api, 200, "POST", target, body)

/* The value at a path such as "records.0.id", as text; "*" joins all the items of a list with spaces. */
const char *pick(const json_t *json, const char *path);

const json_t *api_description(void);
