#include "runtime/control/listener.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/text/text.h"

/* The processes of a run that has just been killed keep its port until they have given back their memory. */
#define BIND_TRIES 120
#define QUIET_TRIES 20 /* before it says that it is waiting */
#define BIND_PAUSE_MICROSECONDS 25000

static int bind_patiently(int listener, const struct addrinfo *address, const char *port)
{
    for (int tries = 0; bind(listener, address->ai_addr, address->ai_addrlen); tries++) {
        if (errno != EADDRINUSE || tries == BIND_TRIES)
            return -1;
        if (tries == QUIET_TRIES)
            log_info("port %s is in use; waiting a moment for it", port);
        usleep(BIND_PAUSE_MICROSECONDS);
    }
    return 0;
}

int listener_open(const char *address, bool may_pick, char host[LISTENER_HOST_BYTES], struct error *error)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    int brackets = *address == '[';
    if (colon && colon - address > 2 * brackets)
        snprintf(host, LISTENER_HOST_BYTES, "%.*s", (int)(colon - address) - 2 * brackets,
                 address + brackets);
    else
        snprintf(host, LISTENER_HOST_BYTES, "127.0.0.1");
    uint64_t number;
    struct addrinfo *found;
    if (!text_to_u64(port, &number) || (!number && !may_pick) || number > UINT16_MAX ||
        getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found))
        return error_set(error, STATUS_USAGE, "\"%s\" is no address of this machine; give PORT or HOST:PORT",
                         address);
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind_patiently(listener, found, port) || listen(listener, SOMAXCONN)) {
        error_format_errno(error, STATUS_USAGE, "cannot listen on %s:%s", host, port);
        close(listener);
        listener = -1;
    }
    freeaddrinfo(found);
    return listener;
}
