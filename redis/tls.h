/* TLS on a connected socket, by OpenSSL. The hiredis of Debian 12 has none of its own. */
#pragma once

#include <sys/types.h>

#include "redis/address.h"

/* The most that one TLS record holds. */
#define TLS_RECORD_BYTES 16384

struct tls;

/* Shakes hands on a blocking socket, and checks that the server's certificate is trusted and names the
 * address's host. NULL after an error. */
struct tls *tls_open(int socket, const struct redis_address *address, struct error *error);
/* Sends nothing and leaves the socket open, so a forked child may free its copy. */
void tls_close(struct tls *tls);

/* These two return NULL, or else the cause of their failure. */

const char *tls_write(struct tls *tls, const char *bytes, size_t size);
/* Waits for a record and takes the whole of it, so that poll on the socket tells whether there is more. */
const char *tls_read(struct tls *tls, char bytes[TLS_RECORD_BYTES], size_t *size);
