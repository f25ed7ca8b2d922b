/* A dump of a server, taken as a replica takes one: over a connection. The server writes no file, so a
 * backup that is killed leaves no copy of the records behind. */
#pragma once

#include "redis/address.h"

int dump_save(const struct redis_address *address, const char *path, struct error *error);
