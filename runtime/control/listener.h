/* The listening socket of an HTTP server. */
#pragma once

#include <stdbool.h>

#include "common/base/error.h"

#define LISTENER_HOST_BYTES 256

/* `address` is PORT, which listens on loopback, or HOST:PORT. With `may_pick`, port 0 stands for any that is
 * free. Fills in `host`, and returns the socket or -1. */
int listener_open(const char *address, bool may_pick, char host[LISTENER_HOST_BYTES], struct error *error);
