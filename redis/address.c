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
                     "the Redis URL %s; write redis://[:PASSWORD@]HOST:PORT[/DB], the same with rediss:// "
                     "for TLS, or unix://PATH",
                     cause);
}

static bool has_prefix(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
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

static int parse_database(struct redis_address *address, const char *text, const char *end,
                          struct error *error)
{
    if (text < end && !parse_number(text, end, 1 << 20, &address->database))
        return refuse(error, "has a database that is not a number");
    return 0;
}

static int parse_unix(struct redis_address *address, const char *path, struct error *error)
{
    const char *query = strstr(path, "?db="), *end = query ? query : path + strlen(path);
    if (end == path || !decode(address->socket_path, sizeof address->socket_path, path, end))
        return refuse(error, "needs a socket path of 1 to 107 bytes");
    snprintf(address->shown, sizeof address->shown, "%s", address->socket_path);
    return query ? parse_database(address, query + strlen("?db="), strchr(query, '\0'), error) : 0;
}

/* `query` is what follows the database: nothing, or "?NAME=FILE&NAME=FILE". */
static int parse_tls_files(struct redis_address *address, const char *query, struct error *error)
{
    if (*query && !address->uses_tls)
        return refuse(error, "has a ?, which is for the certificates of rediss://");
    for (const char *end; *query++; query = end) {
        end = strchrnul(query, '&');
        char *file = has_prefix(query, "cacert=") ? address->authority_file
                     : has_prefix(query, "cert=") ? address->certificate_file
                     : has_prefix(query, "key=")  ? address->key_file
                                                  : NULL;
        if (!file || !decode(file, sizeof address->key_file, strchr(query, '=') + 1, end))
            return error_set(error, STATUS_USAGE,
                             "after its ? the Redis URL takes only cacert=FILE, cert=FILE and key=FILE, with "
                             "& between them and paths of up to 255 bytes");
    }
    return 0;
}

static int parse_tcp(struct redis_address *address, const char *host, struct error *error)
{
    bool bracketed = *host == '[';
    host += bracketed;
    const char *host_end = host + strcspn(host, bracketed ? "]" : ":/?");
    const char *port = host_end + (*host_end == ']'), *path = port + strcspn(port, "/?");
    const char *query = strchrnul(path, '?');
    if (host_end == host || !decode(address->host, sizeof address->host, host, host_end))
        return refuse(error, "has no usable host");
    address->port = DEFAULT_PORT;
    if (port < path &&
        (*port != ':' || !parse_number(port + 1, path, 65535, &address->port) || !address->port))
        return refuse(error, "has a port that is not a number from 1 to 65535");
    snprintf(address->shown, sizeof address->shown, "%s:%d", address->host, address->port);
    return parse_database(address, path + (*path == '/'), query, error)
               ? -1
               : parse_tls_files(address, query, error);
}

int redis_address_parse(struct redis_address *address, const char *url, struct error *error)
{
    *address = (struct redis_address){0};
    bool is_unix = has_prefix(url, "unix://");
    address->uses_tls = has_prefix(url, "rediss://");
    if (!is_unix && !address->uses_tls && !has_prefix(url, "redis://"))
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
    encode(url, is_unix ? "unix://" : address->uses_tls ? "rediss://" : "redis://", address->user);
    encode(url, ":", address->password);
    encode(url, "@", is_unix ? address->socket_path : address->host);
    if (is_unix)
        buffer_format(url, "?db=%d", address->database);
    else
        buffer_format(url, ":%d/%d", address->port, address->database);
    if (address->uses_tls) {
        encode(url, "?cacert=", address->authority_file);
        encode(url, "&cert=", address->certificate_file);
        encode(url, "&key=", address->key_file);
    }
}
