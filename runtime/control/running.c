#include "runtime/control/running.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "runtime/control/control.h"
#include "runtime/control/vitals.h"

/* So that one stopped supervisor does not hang the listing of all. */
#define STATUS_PATIENCE_MILLISECONDS 10000
#define CHECK_MILLISECONDS 1000
#define DEFAULT_STALL_SECONDS 20 /* for a topology of release 0.1.0, which states none */

/* Returns the socket on which the reply will come, or -1. */
static int send_request(const char *folder, const json_t *request)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" CONTROL_SOCKET, folder);
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server < 0)
        return -1;
    const struct timeval patience = {.tv_sec = STATUS_PATIENCE_MILLISECONDS / 1000};
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (!connect(server, (struct sockaddr *)&address, sizeof address) && !control_send(server, request))
        return server;
    close(server);
    return -1;
}

static bool has_reply(int server, int milliseconds)
{
    return poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, milliseconds) > 0;
}

/* NULL if it does not come in time. `*pid` is then the silent supervisor's, or 0 if there is none. */
static json_t *ask_status(const char *folder, int milliseconds, pid_t *pid)
{
    json_t *request = json_pack("{ss}", "verb", "status");
    int server = send_request(folder, request);
    json_decref(request);
    *pid = 0;
    if (server < 0)
        return NULL;
    struct ucred peer = {0};
    bool answers = has_reply(server, milliseconds);
    if (!answers && !getsockopt(server, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}))
        *pid = peer.pid;
    json_t *status = answers ? control_receive(server) : NULL;
    close(server);
    return status;
}

json_t *running_status(const struct running *running, int milliseconds)
{
    return ask_status(running->folder, milliseconds, &(pid_t){0});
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
        json_t *status = ask_status(folders.items[i], STATUS_PATIENCE_MILLISECONDS, &silent);
        if (silent)
            log_warning(
                "the topology of process %d does not answer; if it is stopped, `kill -CONT %d` continues it",
                silent, silent);
        if (status)
            array_push(found, {memory_format("%s", folders.items[i]), status});
    }
    array_sort(found, oldest_first);
    text_list_free(&folders);
}

void running_free(running_list *found)
{
    for (size_t i = 0; i < found->count; i++) {
        free(found->items[i].folder);
        json_decref(found->items[i].status);
    }
    array_free(found);
}

/* A topology that is at work may take as long as it needs. One that is in trouble gets the time in which it
 * would mend a stall by itself. */
static int await_reply(const struct running *running, int server, struct error *error)
{
    double limit = json_number_value(json_object_get(running->status, "stall_after_seconds"));
    limit = (limit > 0 ? limit : DEFAULT_STALL_SECONDS) + 2 * CHECK_MILLISECONDS / 1000.0;
    struct vitals supervisor = {0};
    for (double well_at = clock_seconds(); !has_reply(server, CHECK_MILLISECONDS);) {
        pid_t silent;
        json_t *status = ask_status(running->folder, CHECK_MILLISECONDS, &silent);
        vitals_update(&supervisor, silent);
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
        json_decref(status);
        if (gives_up)
            return -1;
    }
    return 0;
}

json_t *running_ask(const struct running *running, const json_t *request, struct error *error)
{
    int server = send_request(running->folder, request);
    bool gave_up = server >= 0 && await_reply(running, server, error);
    json_t *reply = server < 0 || gave_up ? NULL : control_receive(server);
    if (server >= 0)
        close(server);
    if (gave_up)
        return NULL;
    const char *refusal = json_string_value(json_object_get(reply, "error"));
    if (reply && !refusal)
        return reply;
    json_int_t status = json_integer_value(json_object_get(reply, "status"));
    if (refusal)
        error_format(error,
                     status == STATUS_USAGE || status == STATUS_RETRY ? (enum status)status : STATUS_FAILED,
                     "%s", refusal);
    else
        error_format(error, STATUS_RETRY, "the topology has stopped");
    json_decref(reply);
    return NULL;
}
