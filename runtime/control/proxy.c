#include "runtime/control/proxy.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/base/log.h"
#include "redis/channel.h"
#include "report/summary.h"
#include "runtime/control/exchange.h"
#include "runtime/worker/title.h"

#define RECONNECT_MILLISECONDS 250

struct forwarded_request {
    struct exchange exchange;
    char *reply_to;
};

struct proxy {
    const struct run *run;
    int stop; /* a signalfd */
    struct nonce name;
    struct store *store, *listener;
    struct buffer message;
    ARRAY(struct forwarded_request) forwarded;
    ARRAY(struct pollfd) awaited;
};

static int take_requests(struct proxy *proxy, struct error *error)
{
    while (!channel_receive(proxy->listener, &proxy->message, error)) {
        if (!proxy->message.size)
            return 0;
        json_t *message = json_loads(buffer_text(&proxy->message), 0, NULL);
        const json_t *request = json_object_get(message, "request");
        struct exchange exchange;
        if (json_is_object(request) &&
            exchange_begin_here(&exchange, proxy->run->backend.scratch.path, request))
            array_push(&proxy->forwarded, {exchange, memory_format("%s", text_in(message, "reply_to"))});
        json_decref(message);
    }
    return -1;
}

/* An asker who gets no reply finds out why from the status. */
static int finish_request(struct proxy *proxy, struct forwarded_request *forwarded, struct error *error)
{
    json_t *reply = exchange_end(&forwarded->exchange, true);
    json_object_set_new(reply, PROXY_MEMBER, json_string(proxy->name.text));
    char *text = json_dumps(reply, JSON_COMPACT);
    int result = text ? channel_publish(proxy->store, forwarded->reply_to, text, &(bool){0}, error) : 0;
    free(text);
    json_decref(reply);
    free(forwarded->reply_to);
    *forwarded = proxy->forwarded.items[--proxy->forwarded.count];
    return result;
}

/* The supervisor replies to everyone before it stops its sidecar, so that leaves no request undone. */
static int serve(struct proxy *proxy, struct error *error)
{
    for (bool stops = false; !stops;) {
        if (take_requests(proxy, error))
            return -1;
        proxy->awaited.count = 0;
        array_push(&proxy->awaited, {.fd = proxy->stop, .events = POLLIN});
        array_push(&proxy->awaited, {.fd = channel_descriptor(proxy->listener), .events = POLLIN});
        for (size_t i = 0; i < proxy->forwarded.count; i++)
            array_push(&proxy->awaited, {.fd = proxy->forwarded.items[i].exchange.socket, .events = POLLIN});
        poll(proxy->awaited.items, proxy->awaited.count, -1);
        stops = proxy->awaited.items[0].revents;
        for (size_t i = proxy->forwarded.count; i--;)
            if (exchange_has_reply(&proxy->forwarded.items[i].exchange, 0) &&
                finish_request(proxy, &proxy->forwarded.items[i], error))
                return -1;
    }
    return 0;
}

static int connect_and_serve(struct proxy *proxy, struct error *error)
{
    proxy->name = exchange_nonce();
    proxy->store = store_open(&proxy->run->backend.address, proxy->run->topology->name, error);
    proxy->listener = proxy->store ? channel_listen(proxy->store, REQUEST_TOPIC, error) : NULL;
    int result = proxy->listener ? serve(proxy, error) : -1;
    store_close(proxy->listener);
    store_close(proxy->store);
    return result;
}

pid_t proxy_start(void *context, const struct run *run)
{
    (void)context;
    fflush(NULL);
    pid_t supervisor = getpid(), pid = fork();
    if (pid)
        return pid;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        _exit(STATUS_FAILED);
    closefrom(STDERR_FILENO + 1); /* it outlasts the supervisor's connections and pipes */
    title_set("proxy", run->topology->name);
    log_set_component("proxy");
    store_set_attendant(NULL, NULL);
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIDECAR_STOP_SIGNAL);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    struct proxy proxy = {run, .stop = signalfd(-1, &stop, 0)};
    /* The supervisor says so when Redis has gone away. */
    while (connect_and_serve(&proxy, &(struct error){0}) &&
           poll(&(struct pollfd){.fd = proxy.stop, .events = POLLIN}, 1, RECONNECT_MILLISECONDS) <= 0)
        ;
    _exit(STATUS_DONE);
}
