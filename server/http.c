#include "server/http.h"

#include <microhttpd.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "server/clients.h"
#include "server/description.h"
#include "server/routes.h"

#define MOST_BODY_BYTES QUESTION_MOST_BYTES
#define MOST_HEADER_BYTES (32 << 10)
#define FINISH_SECONDS 2
#define JSON_TYPE "application/json"

struct http {
    struct MHD_Daemon *daemon;
    const struct guard *guard;
    struct service *service;
    struct clients clients;
    json_t *description;
};

/* One request, from its headers to the last byte of its response. */
struct exchange {
    const struct route *route;
    struct buffer body;
    bool is_too_large, is_at_work;
};

static const char *const headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
     "img-src 'self' data:; base-uri 'none'; form-action 'none'; "
     "frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
    {"Referrer-Policy", "no-referrer"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
};

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static const char *header_of(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_response(struct MHD_Connection *connection, unsigned code, const char *type,
                                     struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    if (code == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

/* Takes over `json`. */
static struct MHD_Response *json_response(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(json);
    return text ? MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE) : NULL;
}

static enum MHD_Result send_error(struct MHD_Connection *connection, const struct call *call)
{
    char message[sizeof call->error.message];
    unsigned code = call->code                           ? call->code
                    : call->error.status == STATUS_RETRY ? MHD_HTTP_SERVICE_UNAVAILABLE
                    : call->error.status != STATUS_USAGE ? MHD_HTTP_INTERNAL_SERVER_ERROR
                    : call->lane                         ? MHD_HTTP_CONFLICT
                                                         : MHD_HTTP_BAD_REQUEST;
    json_t *reply =
        json_pack("{ss so*}", "error", text_printable(call->error.message, message, sizeof message), "index",
                  call->has_index ? json_integer((json_int_t)call->index) : NULL);
    json_object_update(reply, call->details);
    struct MHD_Response *response = json_response(reply);
    if (response && code == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, call->allowed_methods);
    return send_response(connection, code, JSON_TYPE, response);
}

static enum MHD_Result send_file(struct MHD_Connection *connection, const struct call *call)
{
    struct stat status;
    struct MHD_Response *response = fstat(call->file, &status)
                                        ? NULL
                                        : MHD_create_response_from_fd64((uint64_t)status.st_size, call->file);
    if (!response) {
        close(call->file);
        return MHD_NO;
    }
    char *disposition = memory_format("attachment; filename=\"%s\"", call->file_name);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition);
    free(disposition);
    return send_response(connection, MHD_HTTP_OK, "application/octet-stream", response);
}

static int refuse_size(struct call *call)
{
    return call_fail(call, MHD_HTTP_CONTENT_TOO_LARGE,
                     "the body is larger than the limit of %d bytes; send it in parts", MOST_BODY_BYTES);
}

/* All that can be refused by the headers alone, before any of the body is read. */
static int admit(const struct http *http, struct MHD_Connection *connection, const char *method,
                 const char *path, struct exchange *exchange, struct call *call)
{
    call->code = MHD_HTTP_FORBIDDEN;
    if (guard_check_site(http->guard, socket_of(connection), header_of(connection, MHD_HTTP_HEADER_HOST),
                         header_of(connection, MHD_HTTP_HEADER_ORIGIN), &call->error))
        return -1;
    call->code = MHD_HTTP_UNAUTHORIZED;
    if (routes_need_token(path) &&
        guard_check_token(http->guard, header_of(connection, MHD_HTTP_HEADER_AUTHORIZATION), &call->error))
        return -1;
    if (!(exchange->route = routes_find(method, path, call)))
        return -1;
    const char *length = header_of(connection, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t size;
    return length && (!text_to_u64(length, &size) || size > MOST_BODY_BYTES) ? refuse_size(call) : 0;
}

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *key,
                                      size_t key_size, const char *value, size_t value_size)
{
    (void)kind;
    struct call *call = context;
    value = value ? value : "";
    if (!key_size && !value_size) /* as between the two of "&&" */
        return MHD_YES;
    if (json_object_get(call->query, key))
        call_fail(call, MHD_HTTP_BAD_REQUEST, "the query has \"%.100s\" twice; give it once", key);
    else if (strlen(key) != key_size || strlen(value) != value_size ||
             json_object_set_new(call->query, key, json_string(value)))
        call_fail(call, MHD_HTTP_BAD_REQUEST,
                  "the query is not text in UTF-8; percent-encode its UTF-8 bytes");
    return call->code ? MHD_NO : MHD_YES;
}

static const char *cause_of(const json_error_t *fault)
{
    switch (json_error_code(fault)) {
    case json_error_premature_end_of_input:
        return "it ends too soon; close each text, list and object";
    case json_error_end_of_input_expected:
        return "more follows its end; send one object";
    case json_error_invalid_utf8:
        return "it has bytes that are not UTF-8; encode it as UTF-8";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "a text has the character \\u0000; leave that out";
    case json_error_duplicate_key:
        return "an object has the same member twice; give it once";
    case json_error_numeric_overflow:
        return "a number is too large; send it as text, in double quotes";
    case json_error_stack_overflow:
        return "it is nested too deeply; send the shape that /openapi.json describes";
    default:
        return "something here is out of place; send an object with names and texts in double quotes, and "
               "with line breaks in a text written as \\n";
    }
}

static int read_request(const struct http *http, struct MHD_Connection *connection,
                        const struct exchange *exchange, struct call *call)
{
    if (exchange->is_too_large)
        return refuse_size(call);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, take_parameter, call);
    if (call->code)
        return -1;
    json_error_t fault = {0};
    call->body = exchange->body.size
                     ? json_loadb(exchange->body.bytes, exchange->body.size, JSON_REJECT_DUPLICATES, &fault)
                     : json_object();
    return call->body
               ? description_check(http->description, exchange->route->method, exchange->route->path, call)
               : call_fail(call, MHD_HTTP_BAD_REQUEST, "the body is not JSON: line %d, column %d: %s",
                           fault.line, fault.column, cause_of(&fault));
}

static enum MHD_Result send_answer(struct MHD_Connection *connection, const struct route *route,
                                   const struct call *call)
{
    if (route->text)
        return send_response(connection, MHD_HTTP_OK, route->type,
                             MHD_create_response_from_buffer(strlen(route->text), (void *)route->text,
                                                             MHD_RESPMEM_PERSISTENT));
    if (call->reply_text.size)
        return send_response(connection, MHD_HTTP_OK, JSON_TYPE,
                             MHD_create_response_from_buffer(call->reply_text.size, call->reply_text.bytes,
                                                             MHD_RESPMEM_MUST_COPY));
    return call->file >= 0
               ? send_file(connection, call)
               : send_response(connection, MHD_HTTP_OK, JSON_TYPE, json_response(json_incref(call->reply)));
}

static enum MHD_Result answer(struct http *http, struct MHD_Connection *connection, struct exchange *exchange)
{
    const struct route *route = exchange->route;
    struct call call = {http->service, .query = json_object(), .file = -1};
    exchange->is_at_work = !route->text && clients_begin_work(&http->clients, socket_of(connection));
    int result =
        exchange->is_at_work || !routes_need_token(route->path)
            ? read_request(http, connection, exchange, &call)
            : error_set(&call.error, STATUS_RETRY, "the limit of %d requests at a time is reached; ask again",
                        CLIENTS_MOST_BUSY);
    if (!result && !route->text)
        result = call_run(&call, route->lane, route->handle);
    enum MHD_Result sent = result ? send_error(connection, &call) : send_answer(connection, route, &call);
    json_decref(call.reply);
    json_decref(call.details);
    buffer_free(&call.reply_text);
    json_decref(call.query);
    json_decref(call.body);
    return sent;
}

/* The library calls it with the headers, with each piece of the body, and then once more. */
static enum MHD_Result respond(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece, size_t *piece_size,
                               void **request)
{
    (void)version;
    struct exchange *exchange = *request;
    if (!exchange) {
        struct call call = {0};
        *request = exchange = memory_zeroed(1, sizeof *exchange);
        return admit(context, connection, method, path, exchange, &call) ? send_error(connection, &call)
                                                                         : MHD_YES;
    }
    if (!*piece_size)
        return answer(context, connection, exchange);
    /* A body in chunks states no size, and no response can be sent in the middle of it. */
    exchange->is_too_large |= exchange->body.size + *piece_size > MOST_BODY_BYTES;
    if (!exchange->is_too_large)
        buffer_append(&exchange->body, piece, *piece_size);
    *piece_size = 0;
    return MHD_YES;
}

static void end_exchange(void *context, struct MHD_Connection *connection, void **request,
                         enum MHD_RequestTerminationCode how)
{
    (void)how;
    struct http *http = context;
    struct exchange *exchange = *request;
    if (!exchange)
        return;
    if (exchange->is_at_work)
        clients_end_work(&http->clients, socket_of(connection));
    buffer_free(&exchange->body);
    free(exchange);
    *request = NULL;
}

static void note_connection(void *context, struct MHD_Connection *connection, void **own,
                            enum MHD_ConnectionNotificationCode news)
{
    (void)own;
    struct http *http = context;
    (news == MHD_CONNECTION_NOTIFY_STARTED ? clients_add : clients_remove)(&http->clients,
                                                                           socket_of(connection));
}

struct http *http_start(int listener, const struct guard *guard, struct service *service,
                        unsigned idle_seconds)
{
    struct http *http = memory_zeroed(1, sizeof *http);
    *http = (struct http){NULL, guard, service, {.mutex = PTHREAD_MUTEX_INITIALIZER}, description_load()};
    /* The library's own limit leaves room for the connections that have been dropped and are not yet gone. */
    http->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, respond,
        http, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, 3U * CLIENTS_MOST,
        MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)MOST_HEADER_BYTES, MHD_OPTION_NOTIFY_COMPLETED, end_exchange, http,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, http, MHD_OPTION_END);
    if (http->daemon)
        return http;
    json_decref(http->description);
    free(http);
    return NULL;
}

void http_finish(struct http *http)
{
    MHD_quiesce_daemon(http->daemon);
    for (double until = clock_seconds() + FINISH_SECONDS;
         clients_are_at_work(&http->clients) && clock_seconds() < until;)
        poll(NULL, 0, 10);
}
