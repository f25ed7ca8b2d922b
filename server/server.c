#include "server/server.h"

#include <netdb.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/base/log.h"
#include "runtime/control/listener.h"
#include "runtime/worker/title.h"
#include "server/http.h"
#include "server/preloader.h"

#define LISTENER_DESCRIPTOR 3

static void announce(const struct server *server)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(LISTENER_DESCRIPTOR, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool is_local = !strncmp(host, "127.", strlen("127.")) || !strcmp(host, "::1");
    if (!is_local)
        log_warning("other machines can reach this address, and HTTP is not encrypted; put a proxy with TLS "
                    "in front of it");
    const char *shown = !strcmp(host, "0.0.0.0") ? "127.0.0.1" : !strcmp(host, "::") ? "::1" : host;
    bool brackets = strchr(shown, ':'), is_secret = server->guard.is_token_given;
    log_info("serving on http://%s%s%s:%s/%s%s", brackets ? "[" : "", shown, brackets ? "]" : "", port,
             is_secret ? " with the token in " : "#token=", is_secret ? TOKEN_VARIABLE : server->guard.token);
}

/* It keeps none of the supervisor's descriptors, since it outlasts their connections and their pipes. */
static _Noreturn void be_server(const struct server *server, const struct run *run, pid_t supervisor)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor || dup2(server->listener, LISTENER_DESCRIPTOR) < 0)
        _exit(STATUS_FAILED);
    closefrom(LISTENER_DESCRIPTOR + 1);
    title_set("server", run->topology->name);
    log_set_component("server");
    store_set_attendant(NULL, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIDECAR_STOP_SIGNAL);
    sigprocmask(SIG_BLOCK, &stop, NULL);

    struct service service;
    service_open(&service, run);
    struct http *http = http_start(LISTENER_DESCRIPTOR, &server->guard, &service, server->idle_seconds);
    if (!http) {
        log_error("cannot start the HTTP server");
        _exit(STATUS_FAILED);
    }
    log_configure(run->topology->config.log_format, LOG_LEVEL_INFO); /* nobody gets in without the link */
    if (!server->is_announced)
        announce(server);
    log_configure(run->topology->config.log_format, LOG_LEVEL_ERROR);
    preloader_start(&service);
    sigwait(&stop, &(int){0});
    http_finish(http);
    _exit(STATUS_DONE);
}

static pid_t start(void *context, const struct run *run)
{
    struct server *server = context;
    fflush(NULL);
    pid_t supervisor = getpid(), pid = fork();
    if (!pid)
        be_server(server, run, supervisor);
    server->is_announced = true;
    return pid;
}

int server_open(struct server *server, const char *address, const struct text_list *hosts,
                unsigned idle_seconds, struct error *error)
{
    *server = (struct server){
        {.name = "server", .start = start, .context = server}, .listener = -1, .idle_seconds = idle_seconds};
    char host[LISTENER_HOST_BYTES];
    if ((server->listener = listener_open(address, true, host, error)) < 0)
        return error_wrap(error, "--listen");
    return guard_open(&server->guard, host, hosts, error);
}

void server_close(struct server *server)
{
    if (server->listener >= 0)
        close(server->listener);
    guard_close(&server->guard);
}
