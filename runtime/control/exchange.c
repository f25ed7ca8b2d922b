#include "runtime/control/exchange.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "redis/channel.h"
#include "runtime/control/control.h"

bool exchange_begin_here(struct exchange *exchange, const char *folder, const json_t *request)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" CONTROL_SOCKET, folder);
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    *exchange = (struct exchange){.socket = server};
    if (server < 0)
        return false;
    const struct timeval patience = {.tv_sec = EXCHANGE_PATIENCE_MILLISECONDS / 1000};
    setsockopt(server, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(server, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (!connect(server, (struct sockaddr *)&address, sizeof address) && !control_send(server, request))
        return true;
    close(server);
    return false;
}

struct nonce exchange_nonce(void)
{
    struct nonce nonce;
    uint64_t bits = 0;
    while (getrandom(&bits, sizeof bits, 0) != sizeof bits)
        ;
    snprintf(nonce.text, sizeof nonce.text, "%016" PRIx64, bits);
    return nonce;
}

bool exchange_begin_through(struct exchange *exchange, struct store *store, const json_t *request)
{
    struct nonce topic = exchange_nonce();
    struct error ignored;
    struct store *listener = channel_listen(store, topic.text, &ignored);
    if (!listener)
        return false;
    *exchange = (struct exchange){channel_descriptor(listener), listener};
    json_t *message = json_pack("{ss sO}", "reply_to", topic.text, "request", request);
    char *text = json_dumps(message, JSON_COMPACT);
    bool was_heard = false;
    if (!text || channel_publish(store, REQUEST_TOPIC, text, &was_heard, &ignored) || !was_heard)
        store_close(listener);
    free(text);
    json_decref(message);
    return was_heard;
}

bool exchange_has_reply(const struct exchange *exchange, int milliseconds)
{
    return poll(&(struct pollfd){.fd = exchange->socket, .events = POLLIN}, 1, milliseconds) > 0;
}

bool exchange_receive(const struct exchange *exchange, struct buffer *text)
{
    if (!exchange->listener)
        return control_receive_line(exchange->socket, text);
    while (!text->size && exchange_has_reply(exchange, EXCHANGE_PATIENCE_MILLISECONDS) &&
           !channel_receive(exchange->listener, text, &(struct error){0}))
        ;
    return text->size;
}

json_t *exchange_end(struct exchange *exchange, bool takes_reply)
{
    struct buffer text = {0};
    json_t *reply =
        takes_reply && exchange_receive(exchange, &text) ? json_loads(buffer_text(&text), 0, NULL) : NULL;
    buffer_free(&text);
    if (exchange->listener)
        store_close(exchange->listener);
    else
        close(exchange->socket);
    return reply;
}
