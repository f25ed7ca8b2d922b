#include "runtime/control/running.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "runtime/control/control.h"

/* So that one stopped supervisor does not hang the listing of all. */
#define STATUS_PATIENCE_SECONDS 10

static json_t *exchange(const char *folder, const json_t *request, time_t patience)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" CONTROL_SOCKET, folder);
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server < 0)
        return NULL;
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = patience},
               sizeof(struct timeval));
    bool sent =
        !connect(server, (struct sockaddr *)&address, sizeof address) && !control_send(server, request);
    json_t *reply = sent ? control_receive(server) : NULL;
    close(server);
    return reply;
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
    json_t *request = json_pack("{ss}", "verb", "status");
    for (size_t i = 0; i < folders.count; i++) {
        json_t *status = exchange(folders.items[i], request, STATUS_PATIENCE_SECONDS);
        if (status)
            array_push(found, {memory_format("%s", folders.items[i]), status});
    }
    array_sort(found, oldest_first);
    json_decref(request);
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

json_t *running_ask(const struct running *running, const json_t *request, struct error *error)
{
    json_t *reply = exchange(running->folder, request, 0);
    const char *refusal = json_string_value(json_object_get(reply, "error"));
    if (reply && !refusal)
        return reply;
    if (refusal)
        error_format(error,
                     json_integer_value(json_object_get(reply, "status")) == STATUS_USAGE ? STATUS_USAGE
                                                                                          : STATUS_FAILED,
                     "%s", refusal);
    else
        error_format(error, STATUS_FAILED, "the topology has stopped");
    json_decref(reply);
    return NULL;
}
