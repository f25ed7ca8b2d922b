#include "redis/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/heartbeat.h"
#include "common/base/numbers.h"
#include "common/containers/array.h"
#include "redis/tls.h"

#define ATTEND_SECONDS 0.1
#define IN_A_CLUSTER                                                                                         \
    "it is part of a Redis Cluster, which spreads the keys over servers, and doppel's transactions need "    \
    "them on one; use a Redis with cluster mode off"

static const struct timeval CONNECT_TIMEOUT = {.tv_sec = 5};
/* Without one, a server that vanished with no word would hang the run. */
static const struct timeval REPLY_TIMEOUT = {.tv_sec = 60};

static int explain_refusal(const struct store *store, const char *text, struct error *error)
{
    static const struct {
        const char *start;
        enum status status;
        const char *advice;
    } known[] = {
        {"LOADING", STATUS_RETRY, "it is still starting"},
        {"BUSY ", STATUS_RETRY, "it is running someone's script"},
        {"READONLY", STATUS_RETRY, "it is a replica, as during a failover"},
        {"UNBLOCKED", STATUS_RETRY, "it has changed its role, as during a failover"},
        {"MASTERDOWN", STATUS_RETRY, "it is a replica that has lost its master"},
        {"NOREPLICAS", STATUS_RETRY, "it takes no writes until more replicas are in step"},
        {"TRYAGAIN", STATUS_RETRY, "it is busy for now"},
        {"ERR max number of clients", STATUS_RETRY, "close some clients, or raise its maxclients"},
        {"NOPERM", STATUS_USAGE,
         "its ACL denies this to the user; lasting-state.md in the manual lists the least that doppel needs"},
        {"NOAUTH", STATUS_USAGE,
         "put the password in " PASSWORD_VARIABLE ", or in the URL: redis://:PASSWORD@HOST:PORT"},
        {"WRONGPASS", STATUS_USAGE,
         "check the password and the user; in a URL %41 stands for A, so a password with a % is better put "
         "in " PASSWORD_VARIABLE},
        {"ERR AUTH", STATUS_USAGE, "leave the password out"},
        {"ERR DB index", STATUS_USAGE, "check the database number in the URL"},
        {"MOVED ", STATUS_USAGE, IN_A_CLUSTER},
        {"ASK ", STATUS_USAGE, IN_A_CLUSTER},
        {"CROSSSLOT", STATUS_USAGE, IN_A_CLUSTER},
        {"CLUSTERDOWN", STATUS_USAGE, IN_A_CLUSTER},
        {"ERR SELECT is not allowed in cluster mode", STATUS_USAGE, IN_A_CLUSTER},
        {"WRONGTYPE", STATUS_USAGE, "something else uses this name's keys; choose another with --name"},
        {"OOM", STATUS_FAILED,
         "it is out of memory; what was committed is safe, so raise maxmemory and run the same command "
         "again"},
        {"MISCONF", STATUS_FAILED, "it cannot write to its disk; make room and run the same command again"},
    };
    /* A transaction that was refused only at its end says why after this. */
    static const char aborted[] = "EXECABORT Transaction discarded because of: ";
    const char *cause = strncmp(text, aborted, strlen(aborted)) ? text : text + strlen(aborted);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (!strncmp(cause, known[i].start, strlen(known[i].start)))
            return error_set(error, known[i].status, "Redis at %s answered \"%s\": %s", store->address.shown,
                             text, known[i].advice);
    return error_set(error, STATUS_FAILED, "Redis at %s answered \"%s\"", store->address.shown, text);
}

struct attendant connection_attendant;

/* `cause` is NULL if there was no failure, and then it returns true. */
static bool note_failure(redisContext *context, const char *cause)
{
    if (cause) {
        context->err = REDIS_ERR_IO;
        snprintf(context->errstr, sizeof context->errstr, "%s", cause);
    }
    return !cause;
}

bool connection_send(struct store *store)
{
    redisContext *context = store->context;
    if (store->tls && !context->err) {
        note_failure(context, tls_write(store->tls, context->obuf, sdslen(context->obuf)));
        sdsclear(context->obuf);
    }
    for (int is_sent = 0; !is_sent;)
        if (redisBufferWrite(context, &is_sent) != REDIS_OK)
            return false;
    return true;
}

/* Waits for some bytes, and gives them to hiredis's parser. */
static bool receive(struct store *store)
{
    redisContext *context = store->context;
    if (!store->tls)
        return redisBufferRead(context) == REDIS_OK;
    char bytes[TLS_RECORD_BYTES];
    size_t size = 0;
    return !context->err && note_failure(context, tls_read(store->tls, bytes, &size)) &&
           note_failure(context, redisReaderFeed(context->reader, bytes, size) ? "out of memory" : NULL);
}

static bool becomes_readable(const struct store *store, double seconds)
{
    return poll(&(struct pollfd){.fd = store->context->fd, .events = POLLIN}, 1, (int)(seconds * 1000)) > 0;
}

redisReply *connection_poll(struct store *store)
{
    redisReply *reply = NULL;
    while (redisGetReplyFromReader(store->context, (void **)&reply) == REDIS_OK && !reply)
        if (!becomes_readable(store, 0) || !receive(store))
            break;
    return reply;
}

/* Leaves `*reply` NULL if the connection fails. It calls any attendant meanwhile, and fails if that does. */
static int await_reply(struct store *store, redisReply **reply, struct error *error)
{
    struct attendant *attendant = &connection_attendant;
    redisContext *context = store->context;
    if (!connection_send(store))
        return 0;
    for (double waited = 0; redisGetReplyFromReader(context, (void **)reply) == REDIS_OK && !*reply;) {
        bool is_readable = !attendant->attend || becomes_readable(store, ATTEND_SECONDS);
        waited = is_readable ? 0 : waited + ATTEND_SECONDS;
        if (attendant->attend && clock_seconds() - attendant->called_at >= ATTEND_SECONDS) {
            attendant->called_at = clock_seconds();
            if (attendant->attend(attendant->context, waited, error)) {
                context->err = REDIS_ERR_OTHER; /* or the next command would get this one's reply */
                return -1;
            }
        }
        if (is_readable && !receive(store))
            break;
    }
    return 0;
}

redisReply *connection_reply(struct store *store, struct error *error)
{
    heartbeat();
    redisReply *reply = NULL;
    if (await_reply(store, &reply, error))
        return NULL;
    if (!reply) {
        error_format(error, STATUS_RETRY, "lost the connection to Redis at %s: %s", store->address.shown,
                     store->context->errstr);
        return NULL;
    }
    /* A transaction's errors sit inside its reply. */
    const redisReply *refusal = reply;
    for (size_t i = 0; i < reply->elements && refusal->type != REDIS_REPLY_ERROR; i++)
        refusal = reply->element[i] ? reply->element[i] : reply;
    if (refusal->type != REDIS_REPLY_ERROR)
        return reply;
    explain_refusal(store, refusal->str, error);
    freeReplyObject(reply);
    return NULL;
}

/* hiredis makes each part of a reply through a table of functions, and lets its caller replace them. */
struct string_collector {
    struct text_pool *strings;
    const redisReplyObjectFunctions *usual;
};

/* The string's place in its array stays NULL. hiredis only checks that the result is not. */
static void *collect_string(const redisReadTask *task, char *text, size_t length)
{
    struct string_collector *collector = task->privdata;
    if (task->type != REDIS_REPLY_STRING || !task->parent)
        return collector->usual->createString(task, text, length);
    text_pool_add(collector->strings, text, length);
    return collector;
}

int connection_reply_strings(struct store *store, struct text_pool *strings, struct error *error)
{
    redisReader *reader = store->context->reader;
    redisReplyObjectFunctions *usual = reader->fn, collecting = *usual;
    collecting.createString = collect_string;
    text_pool_clear(strings);
    reader->fn = &collecting;
    reader->privdata = &(struct string_collector){strings, usual};
    int result = reply_discard(connection_reply(store, error));
    reader->fn = usual;
    reader->privdata = NULL;
    return result;
}

redisReply *connection_command(struct store *store, struct error *error, const char *format, ...)
{
    if (connection_refresh(store, error))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    redisvAppendCommand(store->context, format, arguments);
    va_end(arguments);
    return connection_reply(store, error);
}

redisReply *connection_command_with(struct store *store, const char *const *start, const char *const *more,
                                    size_t count, struct error *error)
{
    if (connection_refresh(store, error))
        return NULL;
    ARRAY(const char *) words = {0};
    for (; *start; start++)
        array_push(&words, *start);
    memcpy(array_extend(&words, count), more, count * sizeof *more);
    redisAppendCommandArgv(store->context, (int)words.count, words.items, NULL);
    array_free(&words);
    return connection_reply(store, error);
}

int reply_discard(redisReply *reply)
{
    if (!reply)
        return -1;
    freeReplyObject(reply);
    return 0;
}

static int send_words(struct store *store, const char **words, int count, struct error *error)
{
    redisAppendCommandArgv(store->context, count, words, NULL);
    return reply_discard(connection_reply(store, error));
}

static int identify_server(struct store *store, struct error *error)
{
    redisAppendCommand(store->context, "INFO server");
    redisReply *info = connection_reply(store, error);
    const char *field = info && info->str ? strstr(info->str, "run_id:") : NULL;
    char server[sizeof store->server] = "";
    if (field)
        snprintf(server, sizeof server, "%.*s", (int)strcspn(field, "\r\n"), field);
    if (reply_discard(info))
        return -1;
    if (*store->server && strcmp(store->server, server))
        return error_set(error, STATUS_RETRY, "Redis at %s has restarted", store->address.shown);
    memcpy(store->server, server, sizeof server);
    return 0;
}

static int log_in(struct store *store, struct error *error)
{
    const struct redis_address *address = &store->address;
    char database[16];
    snprintf(database, sizeof database, "%d", address->database);
    const char *login[] = {"AUTH", *address->user ? address->user : address->password, address->password};
    if ((!*login[1] || !send_words(store, login, *address->user ? 3 : 2, error)) &&
        (!address->database || !send_words(store, (const char *[]){"SELECT", database}, 2, error)) &&
        !send_words(store, (const char *[]){"PING"}, 1, error))
        return 0;
    if (!store->context->err || *address->socket_path)
        return -1;
    /* A server that wants TLS, or a client's certificate, just hangs up at the first command. */
    struct error cause = *error;
    return error_set(error, cause.status, "%s; %s", cause.message,
                     store->tls ? "if it asks for a client's certificate, add cert=FILE&key=FILE to the URL"
                                : "if it asks for TLS, write rediss://");
}

int connection_open(struct store *store, struct error *error)
{
    const struct redis_address *address = &store->address;
    store->context = *address->socket_path
                         ? redisConnectUnixWithTimeout(address->socket_path, CONNECT_TIMEOUT)
                         : redisConnectWithTimeout(address->host, address->port, CONNECT_TIMEOUT);
    if (!store->context || store->context->err)
        return error_set(error, STATUS_RETRY, "cannot connect to Redis at %s: %s", address->shown,
                         store->context ? store->context->errstr : "out of memory");
    fcntl(store->context->fd, F_SETFD, FD_CLOEXEC);
    redisSetTimeout(store->context, CONNECT_TIMEOUT);
    if (address->uses_tls && !(store->tls = tls_open(store->context->fd, address, error)))
        return -1;
    redisSetTimeout(store->context, REPLY_TIMEOUT);
    if (!*address->socket_path)
        redisEnableKeepAlive(store->context);
    store->context->reader->maxbuf = 0; /* keep the buffer between large replies */

    return log_in(store, error) ? -1 : identify_server(store, error);
}

void connection_close(struct store *store)
{
    tls_close(store->tls);
    if (store->context)
        redisFree(store->context);
}

int connection_refresh(struct store *store, struct error *error)
{
    if (store->context->err || !becomes_readable(store, 0))
        return 0;
    struct store fresh = *store;
    fresh.tls = NULL;
    int result = connection_open(&fresh, error);
    connection_close(result ? &fresh : store);
    if (!result)
        *store = fresh;
    return result;
}
