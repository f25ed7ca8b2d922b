#include "redis/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/heartbeat.h"
#include "common/base/numbers.h"
#include "common/containers/array.h"

#define ATTEND_SECONDS 0.1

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
         "its ACL denies this to the user; operations.md in the manual lists the least that doppel needs"},
        {"NOAUTH", STATUS_USAGE,
         "put the password in " PASSWORD_VARIABLE ", or in the URL: redis://:PASSWORD@HOST:PORT"},
        {"WRONGPASS", STATUS_USAGE,
         "check the password and the user; in a URL %41 stands for A, so a password with a % is better put "
         "in " PASSWORD_VARIABLE},
        {"ERR AUTH", STATUS_USAGE, "leave the password out"},
        {"ERR DB index", STATUS_USAGE, "check the database number in the URL"},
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

/* As redisGetReply, whose failures it leaves for that to report; but it calls the attendant meanwhile. */
static int await_reply(redisContext *context, redisReply **reply, struct error *error)
{
    struct attendant *attendant = &connection_attendant;
    for (int is_sent = 0; !is_sent;)
        if (redisBufferWrite(context, &is_sent) != REDIS_OK)
            return 0;
    for (double waited = 0; redisGetReplyFromReader(context, (void **)reply) == REDIS_OK && !*reply;) {
        bool is_readable =
            poll(&(struct pollfd){.fd = context->fd, .events = POLLIN}, 1, (int)(ATTEND_SECONDS * 1000)) > 0;
        waited = is_readable ? 0 : waited + ATTEND_SECONDS;
        if (clock_seconds() - attendant->called_at >= ATTEND_SECONDS) {
            attendant->called_at = clock_seconds();
            if (attendant->attend(attendant->context, waited, error)) {
                context->err = REDIS_ERR_OTHER; /* or the next command would get this one's reply */
                return -1;
            }
        }
        if (is_readable && redisBufferRead(context) != REDIS_OK)
            break;
    }
    return 0;
}

redisReply *connection_reply(struct store *store, struct error *error)
{
    heartbeat();
    redisReply *reply = NULL;
    if (connection_attendant.attend && await_reply(store->context, &reply, error))
        return NULL;
    if (!reply && (redisGetReply(store->context, (void **)&reply) != REDIS_OK || !reply)) {
        error_format(error, STATUS_RETRY, "lost the connection to Redis at %s: %s", store->address.shown,
                     store->context->errstr);
        return NULL;
    }
    /* A transaction's errors sit inside its reply. */
    const redisReply *refusal = reply;
    for (size_t i = 0; i < reply->elements && refusal->type != REDIS_REPLY_ERROR; i++)
        refusal = reply->element[i];
    if (refusal->type != REDIS_REPLY_ERROR)
        return reply;
    explain_refusal(store, refusal->str, error);
    freeReplyObject(reply);
    return NULL;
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
    redisSetTimeout(store->context, REPLY_TIMEOUT);
    if (!*address->socket_path)
        redisEnableKeepAlive(store->context);
    store->context->reader->maxbuf = 0; /* keep the buffer between large replies */

    char database[16];
    snprintf(database, sizeof database, "%d", address->database);
    const char *login[] = {"AUTH", *address->user ? address->user : address->password, address->password};
    if ((*login[1] && send_words(store, login, *address->user ? 3 : 2, error)) ||
        (address->database && send_words(store, (const char *[]){"SELECT", database}, 2, error)) ||
        send_words(store, (const char *[]){"PING"}, 1, error))
        return -1;
    return identify_server(store, error);
}

int connection_refresh(struct store *store, struct error *error)
{
    redisContext *old = store->context;
    if (old->err || poll(&(struct pollfd){.fd = old->fd, .events = POLLIN}, 1, 0) <= 0)
        return 0;
    int result = connection_open(store, error);
    redisContext *unwanted = result ? store->context : old;
    store->context = result ? old : store->context;
    if (unwanted)
        redisFree(unwanted);
    return result;
}
