/* The Redis behind a command: the user's own, or a private one that keeps its data in a state folder or
 * keeps nothing. The folder's lock file admits one private Redis at a time, and names its socket, so that
 * a command that only reads can use the one of a running topology.
 *
 * Commands queue for a second lock on that file, the turn. A brief command such as `match` keeps its turn
 * until it ends, so the next one waits. A run ends its turn once it can answer for the state. So whoever has
 * the turn and finds the first lock taken knows that a run has it. */
#pragma once

#include "redis/server.h"
#include "redis/store.h"
#include "runtime/supervisor/scratch.h"

struct backend {
    struct scratch scratch;
    char *folder; /* the state folder, or NULL */
    int lock;
    bool is_private; /* this command starts and stops the server */
    struct redis_server server;
    struct redis_address address;
    uint64_t deaths; /* of the private server */
};

#define BACKEND_CLOSED ((struct backend){.lock = -1})

/* Whether its data end with the command. */
static inline bool backend_is_temporary(const struct backend *backend)
{
    return backend->is_private && !backend->folder;
}

enum backend_use {
    BACKEND_READ,
    BACKEND_WRITE
};

/* At most one of `folder` and `url` is given. It may wait for its turn. Close the backend even after a
 * failure. */
int backend_open(struct backend *backend, const char *folder, const char *url, enum backend_use use,
                 struct error *error);
void backend_close(struct backend *backend);

/* For a run, once others can reach it through its control socket. */
void backend_end_turn(const struct backend *backend);

/* For a run, before it closes that socket. From then on, others wait for it to end, and do not borrow a Redis
 * that is about to stop. */
void backend_stop_lending(const struct backend *backend);

/* Starts the private Redis if it is not running, and connects. */
struct store *backend_connect(struct backend *backend, const char *name, struct error *error);

/* Fails if the private Redis has ended: with STATUS_RETRY if backend_connect can bring it back whole. */
int backend_check(struct backend *backend, struct error *error);

/* Makes `copy`, a new state folder with all that the connected backend holds at this moment. */
int backend_copy(const struct backend *backend, const char *copy, struct error *error);
