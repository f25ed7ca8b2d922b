/* A bolt's heartbeat: a count that rises while it gets on with its work, by which the supervisor tells a long
 * computation from an endless loop (see watch.h).
 *
 * It is raised for each record read, each pair compared, each reply from Redis, each round of learning, and
 * at each call of batch_ship_if_full. A loop that does none of that, and whose cost is more than a pass over
 * the bolt's memory, must raise it too. */
#pragma once

#include <stdint.h>

/* NULL except in a worker's main thread. */
extern _Thread_local uint64_t *heartbeat_count;

static inline void heartbeat(void)
{
    if (heartbeat_count)
        ++*heartbeat_count;
}
