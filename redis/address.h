/* Where a Redis server is, and how to get in. */
#pragma once

#include <stdbool.h>

#include "common/base/error.h"
#include "common/containers/buffer.h"

/* The environment variable with the password of the state's Redis, for a URL that has none. */
#define PASSWORD_VARIABLE "DOPPEL_REDIS_PASSWORD"

struct redis_address {
    char socket_path[108]; /* empty for TCP */
    char host[256];
    int port, database;
    char user[128], password[512];
    bool uses_tls;
    char authority_file[256];                  /* whose certificates to trust; empty for the system's */
    char certificate_file[256], key_file[256]; /* the client's own, or empty */
    char shown[300];                           /* for messages: without the password */
};

/* redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or unix://[[USER]:PASSWORD@]PATH[?db=DB].
 * rediss:// is redis:// over TLS, and may end in ?cacert=FILE&cert=FILE&key=FILE, or some of those.
 * The user, the password and the files may be percent-encoded. An error never repeats the URL. */
int redis_address_parse(struct redis_address *address, const char *url, struct error *error);

/* The same for the Redis of a state. `password` may be NULL; if the URL has none either, PASSWORD_VARIABLE
 * does. */
int redis_address_of_state(struct redis_address *address, const char *url, const char *password,
                           struct error *error);

/* Replaces the password, unless it is NULL. Nothing in it is decoded. */
int redis_address_set_password(struct redis_address *address, const char *password, struct error *error);

/* Appends the URL that gives this address, password included. */
void redis_address_url(const struct redis_address *address, struct buffer *url);
