/* One request to a supervisor, and its reply: over its control socket, or through Redis to its proxy. */
#pragma once

#include <jansson.h>

#include "redis/store.h"

/* So that one stopped supervisor does not hang the listing of all. */
#define EXCHANGE_PATIENCE_MILLISECONDS 10000

/* A proxy hears {"reply_to": TOPIC, "request": REQUEST} on this topic. */
#define REQUEST_TOPIC "requests"
/* It adds this member to each reply. The value changes when requests that were under way may have been lost.
 */
#define PROXY_MEMBER "proxy"

struct exchange {
    int socket;             /* readable when the reply has come */
    struct store *listener; /* or NULL, for a control socket */
};

/* These return false if nobody is there to ask. Otherwise, end the exchange. */
bool exchange_begin_here(struct exchange *exchange, const char *folder, const json_t *request);
bool exchange_begin_through(struct exchange *exchange, struct store *store, const json_t *request);

bool exchange_has_reply(const struct exchange *exchange, int milliseconds);

/* Fills an empty buffer with the reply's text. Returns false if the other end has gone. */
bool exchange_receive(const struct exchange *exchange, struct buffer *text);

/* With `takes_reply` it returns that, or NULL if the other end has gone. */
json_t *exchange_end(struct exchange *exchange, bool takes_reply);

/* Random hexadecimal digits. */
struct nonce {
    char text[17];
};
struct nonce exchange_nonce(void);
