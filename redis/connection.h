/* A hiredis connection whose failures are `struct error`s. For use inside redis/ only. */
#pragma once

#include <hiredis/hiredis.h>

#include "common/containers/text_pool.h"
#include "redis/address.h"
#include "redis/keys.h"

struct store {
    redisContext *context;
    struct tls *tls; /* or NULL. With it, hiredis only formats commands and parses replies */
    struct redis_address address;
    char *name;
    char server[48]; /* the run_id of the server that it first reached */
    char *keys[KEY_COUNT];
    /* See store_guard_numbers. The witness is a second connection, since this one may be owed a reply. */
    struct store *witness;
    uint64_t dropped;
};

/* See store_set_attendant. */
extern struct attendant {
    int (*attend)(void *context, double waited, struct error *error);
    void *context;
    double called_at;
} connection_attendant;

/* Connects to `store->address` and logs in. Close it even after a failure. */
int connection_open(struct store *store, struct error *error);
void connection_close(struct store *store);

/* Sends the commands that have been appended. A failure stays in the context, for connection_reply to report.
 */
bool connection_send(struct store *store);
/* A reply that has come already, for the caller to free; or NULL. Look for a failure in the context. */
redisReply *connection_poll(struct store *store);

/* Call it before a command when no reply is owed. A server may close a connection that idles: that is then
 * opened again, but only to the same server process, since another may have lost data. */
int connection_refresh(struct store *store, struct error *error);

/* The next reply, for the caller to free. NULL if the connection failed or the reply is, or holds, an error.
 */
redisReply *connection_reply(struct store *store, struct error *error);

/* For a long reply, whose strings would cost more to allocate than to use: they replace those of `strings`,
 * in their order, however its arrays are nested. */
int connection_reply_strings(struct store *store, struct text_pool *strings, struct error *error);

/* Sends one command, in hiredis's format, and returns its reply as connection_reply does. */
redisReply *connection_command(struct store *store, struct error *error, const char *format, ...);

/* The same for the words of `start`, which ends with NULL, followed by `count` more. */
redisReply *connection_command_with(struct store *store, const char *const *start, const char *const *more,
                                    size_t count, struct error *error);

/* For a reply that matters only in that it came: frees it and returns 0, or returns -1 for NULL. */
int reply_discard(redisReply *reply);
