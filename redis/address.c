#include "redis/address.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text/text.h"

#define DEFAULT_PORT 6379

static int refuse(struct error *error, const char *cause)
{
    return error_set(error, STATUS_USAGE,
                     "the Redis URL %s; write redis://[:PASSWORD@]HOST:PORT[/DB] or unix://PATH", cause);
}

/* Copies [start, end) with its %XX decoded. False if it does not fit. */
static bool decode(char *out, size_t size, const char *start, const char *end)
{
    size_t used = 0;
    for (; start < end && used + 1 < size; start++) {
        out[used++] = *start;
        if (*start == '%' && end - start > 2 && isxdigit((unsigned char)start[1]) &&
            isxdigit((unsigned char)start[2])) {
            out[used - 1] = (char)strtol((char[]){start[1], start[2], 0}, NULL, 16);
            start += 2;
        }
    }
    out[used] = '\0';
    return start == end;
}

static bool parse_number(const char *start, const char *end, uint64_t most, int *number)
{
    char digits[8];
    uint64_t value;
    if (!decode(digits, sizeof digits, start, end) || !text_to_u64(digits, &value) || value > most)
        return false;
    *number = (int)value;
    return true;
}

static int parse_database(struct redis_address *address, const char *text, struct error *error)
{
    if (*text && !parse_number(text, text + strlen(text), 1 << 20, &address->database))
        return refuse(error, "has a database that is not a number");
    return 0;
}

static int parse_unix(struct redis_address *address, const char *path, struct error *error)
{
    const char *query = strstr(path, "?db="), *end = query ? query : path + strlen(path);
    if (end == path || !decode(address->socket_path, sizeof address->socket_path, path, end))
        return refuse(error, "needs a socket path of 1 to 107 bytes");
    snprintf(address->shown, sizeof address->shown, "%s", address->socket_path);
    return parse_database(address, query ? query + strlen("?db=") : "", error);
}

static int parse_tcp(struct redis_address *address, const char *host, struct error *error)
{
    bool bracketed = *host == '[';
    host += bracketed;
    const char *host_end = host + strcspn(host, bracketed ? "]" : ":/");
    const char *port = host_end + (*host_end == ']'), *path = strchrnul(port, '/');
    if (host_end == host || !decode(address->host, sizeof address->host, host, host_end))
        return refuse(error, "has no usable host");
    address->port = DEFAULT_PORT;
    if (port < path &&
        (*port != ':' || !parse_number(port + 1, path, 65535, &address->port) || !address->port))
        return refuse(error, "has a port that is not a number from 1 to 65535");
    snprintf(address->shown, sizeof address->shown, "%s:%d", address->host, address->port);
    return parse_database(address, path + (*path == '/'), error);
}

int redis_address_parse(struct redis_address *address, const char *url, struct error *error)
{
    *address = (struct redis_address){0};
    bool is_unix = !strncmp(url, "unix://", strlen("unix://"));
    if (!strncmp(url, "rediss://", strlen("rediss://")))
        return refuse(error, "asks for TLS, which doppel does not speak (a local TLS tunnel can)");
    if (!is_unix && strncmp(url, "redis://", strlen("redis://")))
        return refuse(error, "has an unknown scheme");

    const char *rest = strchr(url, ':') + strlen("://");
    const char *at = *rest == '/' ? NULL : strrchr(rest, '@');
    if (at) {
        const char *colon = memchr(rest, ':', (size_t)(at - rest));
        if (!decode(address->user, sizeof address->user, rest, colon ? colon : rest) ||
            !decode(address->password, sizeof address->password, colon ? colon + 1 : rest, at))
            return refuse(error, "has a user or password that is too long");
        rest = at + 1;
    }
    return is_unix ? parse_unix(address, rest, error) : parse_tcp(address, rest, error);
}

int redis_address_set_password(struct redis_address *address, const char *password, struct error *error)
{
    if (password && (size_t)snprintf(address->password, sizeof address->password, "%s", password) >=
                        sizeof address->password)
        return error_set(error, STATUS_USAGE, "the Redis password is longer than the limit of %zu bytes",
                         sizeof address->password - 1);
    return 0;
}

int redis_address_of_state(struct redis_address *address, const char *url, const char *password,
                           struct error *error)
{
    if (redis_address_parse(address, url, error))
        return -1;
    return redis_address_set_password(
        address, password || *address->password ? password : getenv(PASSWORD_VARIABLE), error);
}

static void encode(struct buffer *url, const char *before, const char *text)
{
    buffer_append_text(url, before);
    for (; *text; text++)
        buffer_format(url, isalnum((unsigned char)*text) ? "%c" : "%%%02X", (unsigned char)*text);
}

void redis_address_url(const struct redis_address *address, struct buffer *url)
{
    bool is_unix = *address->socket_path;
    encode(url, is_unix ? "unix://" : "redis://", address->user);
    encode(url, ":", address->password);
    encode(url, "@", is_unix ? address->socket_path : address->host);
    if (is_unix)
        buffer_format(url, "?db=%d", address->database);
    else
        buffer_format(url, ":%d/%d", address->port, address->database);
}
