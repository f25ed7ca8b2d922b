#include "runtime/control/listener.h"

#include <netdb.h>
#include <stdio.h>
#include <unistd.h>

#include "common/text/text.h"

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
    if (bind(listener, found->ai_addr, found->ai_addrlen) || listen(listener, SOMAXCONN)) {
        error_format_errno(error, STATUS_USAGE, "cannot listen on %s:%s", host, port);
        close(listener);
        listener = -1;
    }
    freeaddrinfo(found);
    return listener;
}
