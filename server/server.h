/* `doppel serve`: the HTTP API and the page, in a process beside the topology.
 *
 * It changes the state only through the supervisor's control socket, as `doppel decide` does, and reads it
 * straight from Redis. So a slow request holds up no record, and the supervisor can start it again. */
#pragma once

#include "runtime/supervisor/run.h"
#include "server/guard.h"

struct server {
    struct sidecar sidecar; /* for outcome_produce */
    int listener;
    struct guard guard;
    unsigned idle_seconds; /* after which a silent connection is closed */
    bool is_announced;
};

/* Listens on `address`, which is [HOST:]PORT, and settles the token. `hosts` are further names that requests
 * may use for this machine. Close it even after a failure. */
int server_open(struct server *server, const char *address, const struct text_list *hosts,
                unsigned idle_seconds, struct error *error);
void server_close(struct server *server);
