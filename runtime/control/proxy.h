/* A sidecar that lets other machines reach the control socket. It hears requests in the state's Redis, puts
 * them to the supervisor, and publishes the replies: see exchange.h. */
#pragma once

#include "runtime/supervisor/run.h"

#define PROXY_SIDECAR ((struct sidecar){.name = "proxy", .start = proxy_start})

pid_t proxy_start(void *context, const struct run *run);
