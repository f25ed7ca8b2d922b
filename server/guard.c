#include "server/guard.h"

#include <netdb.h>
#include <stdlib.h>
#include <sys/random.h>

#include "common/base/numbers.h"

#define LEAST_TOKEN_BYTES 16
#define SCHEME "Bearer "

char *guard_random_text(void)
{
    unsigned long long bits[2];
    while (getrandom(bits, sizeof bits, 0) != sizeof bits) /* arc4random would need glibc 2.36 */
        ;
    return memory_format("%016llx%016llx", bits[0], bits[1]);
}

static bool fits_a_header(const char *token)
{
    while (*token > ' ' && *token <= '~')
        token++;
    return !*token;
}

int guard_open(struct guard *guard, const char *host, const struct text_list *more_hosts, struct error *error)
{
    const char *given = getenv(TOKEN_VARIABLE), *const usual[] = {"localhost", "127.0.0.1", "::1", host};
    *guard = (struct guard){given ? memory_format("%s", given) : guard_random_text(), given != NULL, {0}};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        text_list_add(&guard->hosts, usual[i]);
    for (size_t i = 0; i < more_hosts->count; i++)
        text_list_add(&guard->hosts, more_hosts->items[i]);
    if (strlen(guard->token) >= LEAST_TOKEN_BYTES && fits_a_header(guard->token))
        return 0;
    return error_set(error, STATUS_USAGE,
                     TOKEN_VARIABLE " must be %d or more ASCII characters, with no space; unset it to get a "
                                    "random token",
                     LEAST_TOKEN_BYTES);
}

void guard_close(struct guard *guard)
{
    free(guard->token);
    text_list_free(&guard->hosts);
}

static bool is_address_of(int socket, const char *name)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char own[NI_MAXHOST];
    return !getsockname(socket, (struct sockaddr *)&address, &size) &&
           !getnameinfo((struct sockaddr *)&address, size, own, sizeof own, NULL, 0, NI_NUMERICHOST) &&
           !strcasecmp(own, name);
}

/* The port does not count, since a tunnel or a proxy may have another. */
static bool is_own_host(const struct guard *guard, int socket, const char *host)
{
    bool brackets = *host == '[';
    char *name = memory_copy_text(host + brackets, strcspn(host + brackets, brackets ? "]" : ":"));
    bool is_own = false;
    for (size_t i = 0; i < guard->hosts.count; i++)
        is_own |= !strcasecmp(guard->hosts.items[i], name);
    is_own = is_own || is_address_of(socket, name);
    free(name);
    return is_own;
}

int guard_check_site(const struct guard *guard, int socket, const char *host, const char *origin,
                     struct error *error)
{
    if (!host || !is_own_host(guard, socket, host))
        return error_set(error, STATUS_USAGE,
                         "the Host header does not name this server; use its address, or start it with "
                         "--allow-host NAME");
    const char *site = origin ? strstr(origin, "://") : NULL;
    if (origin && (!site || strcasecmp(site + strlen("://"), host)))
        return error_set(error, STATUS_USAGE, "the request comes from a page of another site");
    return 0;
}

/* The time taken does not tell how much of a guess was right. */
static bool is_token(const char *token, const char *guess)
{
    size_t length = strlen(token);
    if (strlen(guess) != length)
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= token[i] ^ guess[i];
    return !difference;
}

int guard_check_token(const struct guard *guard, const char *authorization, struct error *error)
{
    if (!authorization || strncasecmp(authorization, SCHEME, strlen(SCHEME)))
        return error_set(error, STATUS_USAGE,
                         "the token is missing; send the header Authorization: " SCHEME "TOKEN");
    return is_token(guard->token, authorization + strlen(SCHEME))
               ? 0
               : error_set(error, STATUS_USAGE,
                           "the token is wrong; use the link that doppel serve printed at its last start");
}
