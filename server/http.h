/* HTTP itself: limits, headers, and the way from a request to its route. Each connection has a thread. */
#pragma once

#include "server/guard.h"
#include "server/service.h"

struct http;

/* NULL if it cannot. The arguments must last as long as the process. */
struct http *http_start(int listener, const struct guard *guard, struct service *service,
                        unsigned idle_seconds);

/* Takes no more connections, and gives the requests in hand a moment to end. The process should then exit. */
void http_finish(struct http *http);
