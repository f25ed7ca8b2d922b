/* The private redis-server: a child process on a Unix socket, with no TCP port. It dies with its parent. */
#pragma once

#include <sys/types.h>

#include "redis/address.h"

#define REDIS_SERVER_SOCKET "redis" /* its name in the scratch folder */

struct redis_server {
    pid_t pid;        /* 0 when it is not running */
    const char *data; /* its data folder, or NULL */
    struct redis_address address;
    char log_path[128];
};

/* Starts it with its socket and log in `scratch`, and waits until it has loaded its data. With a `data`
 * folder it keeps an append-only file there; with NULL it keeps nothing. `data` is an absolute path, and must
 * outlive the server. Stop the server even after a failure. */
int redis_server_start(struct redis_server *server, const char *scratch, const char *data,
                       struct error *error);

/* Collects it if it has ended, and then fails: with STATUS_RETRY if it was killed and can start again. */
int redis_server_check(struct redis_server *server, struct error *error);

/* Ends it, after its data is on disk. */
void redis_server_stop(struct redis_server *server);
