#include "runtime/control/running.h"

#include <sys/socket.h>

#include "common/base/clock.h"
#include "common/base/json_members.h"
#include "common/base/log.h"
#include "runtime/control/control.h"
#include "runtime/control/exchange.h"
#include "runtime/control/process_stats.h"
#include "runtime/supervisor/scratch.h"

#define CHECK_MILLISECONDS 1000
#define DEFAULT_STALL_SECONDS 20 /* for a topology of release 0.1.0, which states none */

static bool begin(struct exchange *exchange, const struct running *running, const json_t *request)
{
    return running->store ? exchange_begin_through(exchange, running->store, request)
                          : exchange_begin_here(exchange, running->folder, request);
}

/* NULL if it does not come in time. `*pid` is then that of a silent supervisor on this machine, or else 0. */
static json_t *ask_status(const struct running *running, int milliseconds, pid_t *pid)
{
    json_t *request = json_pack("{ss}", "verb", "status");
    struct exchange exchange;
    bool has_begun = begin(&exchange, running, request);
    json_decref(request);
    *pid = 0;
    if (!has_begun)
        return NULL;
    struct ucred peer = {0};
    bool answers = exchange_has_reply(&exchange, milliseconds);
    if (!answers && !running->store &&
        !getsockopt(exchange.socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}))
        *pid = peer.pid;
    return exchange_end(&exchange, answers);
}

json_t *running_status(const struct running *running, int milliseconds)
{
    return ask_status(running, milliseconds, &(pid_t){0});
}

static int oldest_first(const void *a, const void *b)
{
    double x = json_real_value(json_object_get(((const struct running *)a)->status, "uptime_seconds"));
    double y = json_real_value(json_object_get(((const struct running *)b)->status, "uptime_seconds"));
    return (x < y) - (x > y);
}

void running_find(running_list *found)
{
    struct text_list folders = {0};
    scratch_list(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        pid_t silent;
        json_t *status = ask_status(&(struct running){.folder = folders.items[i]},
                                    EXCHANGE_PATIENCE_MILLISECONDS, &silent);
        if (silent)
            log_warning(
                "the topology of process %d does not answer; if it is stopped, `kill -CONT %d` continues it",
                silent, silent);
        if (status)
            array_push(found, {memory_format("%s", folders.items[i]), .status = status});
    }
    array_sort(found, oldest_first);
    text_list_free(&folders);
}

int running_find_through(const struct redis_address *address, const char *name, running_list *found,
                         struct error *error)
{
    struct text_list names = {0};
    if (name)
        text_list_add(&names, name);
    struct store *store = name ? NULL : store_open(address, "", error);
    int result = name ? 0 : store ? store_list_names(store, &names, error) : -1;
    store_close(store);
    for (size_t i = 0; !result && i < names.count; i++) {
        struct running running = {.store = store_open(address, names.items[i], error)};
        if (!running.store)
            result = -1;
        else if ((running.status = running_status(&running, EXCHANGE_PATIENCE_MILLISECONDS)))
            array_push(found, running);
        else
            store_close(running.store);
    }
    text_list_free(&names);
    return result;
}

void running_free(running_list *found)
{
    for (size_t i = 0; i < found->count; i++) {
        free(found->items[i].folder);
        json_decref(found->items[i].status);
        store_close(found->items[i].store);
    }
    array_free(found);
}

/* Through Redis, no connection closes when the one who was asked has gone. */
static bool has_lost_request(const struct running *running, const json_t *status)
{
    return running->store && status &&
           !json_equal(json_object_get(status, PROXY_MEMBER), json_object_get(running->status, PROXY_MEMBER));
}

/* A topology that is at work may take as long as it needs. One that is in trouble gets the time in which it
 * would mend a stall by itself. */
static int await_reply(const struct running *running, const struct exchange *exchange, struct error *error)
{
    double limit = json_number_value(json_object_get(running->status, "stall_after_seconds"));
    limit = (limit > 0 ? limit : DEFAULT_STALL_SECONDS) + 2 * CHECK_MILLISECONDS / 1000.0;
    struct process_stats supervisor = {0};
    for (double well_at = clock_seconds(); !exchange_has_reply(exchange, CHECK_MILLISECONDS);) {
        pid_t silent;
        json_t *status = ask_status(running, CHECK_MILLISECONDS, &silent);
        process_stats_update(&supervisor, silent);
        const char *stall = json_string_value(json_object_get(status, "stall"));
        if (status ? !json_is_false(json_object_get(status, "healthy"))
                   : supervisor.is_working || supervisor.awaits_disk)
            well_at = clock_seconds();
        bool gives_up = clock_seconds() - well_at > limit;
        if (gives_up)
            error_format(error, STATUS_FAILED,
                         "gave up waiting, since %s; the topology may still carry out the request",
                         !status           ? "the supervisor does not answer"
                         : stall && *stall ? stall
                                           : "it has not recovered from a fault");
        bool is_lost = has_lost_request(running, status);
        if (is_lost)
            error_format(error, STATUS_RETRY,
                         "the topology has restarted, and may not have done it; ask again");
        json_decref(status);
        if (gives_up || is_lost)
            return -1;
    }
    return 0;
}

static int read_refusal(const char *text, struct error *error)
{
    json_t *refusal = json_loads(text, 0, NULL);
    uint64_t status = count_in(refusal, "status");
    error_format(error,
                 status == STATUS_USAGE || status == STATUS_RETRY ? (enum status)status : STATUS_FAILED, "%s",
                 text_in(refusal, "error"));
    json_decref(refusal);
    return -1;
}

int running_ask_for_text(const struct running *running, const json_t *request, struct buffer *reply,
                         struct error *error)
{
    struct exchange exchange;
    bool has_begun = begin(&exchange, running, request);
    bool gave_up = has_begun && await_reply(running, &exchange, error);
    bool has_reply = has_begun && !gave_up && exchange_receive(&exchange, reply);
    if (has_begun)
        exchange_end(&exchange, false);
    if (!has_reply)
        return gave_up ? -1 : error_set(error, STATUS_RETRY, "the topology has stopped");
    const char *text = buffer_text(reply);
    return strncmp(text, CONTROL_REFUSAL, strlen(CONTROL_REFUSAL)) ? 0 : read_refusal(text, error);
}

json_t *running_ask(const struct running *running, const json_t *request, struct error *error)
{
    struct buffer text = {0};
    json_t *reply = NULL;
    if (!running_ask_for_text(running, request, &text, error) &&
        !(reply = json_loads(buffer_text(&text), 0, NULL)))
        error_format(error, STATUS_FAILED, "the topology's reply is not JSON");
    buffer_free(&text);
    return reply;
}
