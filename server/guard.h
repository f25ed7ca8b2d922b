/* Who may ask. The token keeps out other users of the machine and the network. The checks of Host and Origin
 * keep out web pages of other sites, which a browser would otherwise let reach a port on loopback. */
#pragma once

#include "common/text/text.h"

#define TOKEN_VARIABLE "DOPPEL_TOKEN"

struct guard {
    char *token;
    bool is_token_given; /* by the environment, so it is never printed */
    struct text_list hosts;
};

/* `host` is the one that it listens on. Close the guard even after a failure. */
int guard_open(struct guard *guard, const char *host, const struct text_list *more_hosts,
               struct error *error);
void guard_close(struct guard *guard);

/* These take the values of headers, each NULL if the request has none. `socket` is the request's. */
int guard_check_site(const struct guard *guard, int socket, const char *host, const char *origin,
                     struct error *error);
int guard_check_token(const struct guard *guard, const char *authorization, struct error *error);

/* 128 random bits in hexadecimal, for the caller to free. */
char *guard_random_text(void);
