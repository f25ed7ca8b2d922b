#include "runtime/storm/bridge.h"

#include <errno.h>
#include <zmq.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "runtime/worker/transport.h"

/* How many messages of one wire may be on their way. */
#define WINDOW 8
/* The most bytes in a packet. Java's garbage collector handles larger arrays separately, and slowly. */
#define DATA_BYTES ((size_t)448 << 10)
#define TALLY_SECONDS 1.0
#define FIRST_TALLY_SECONDS 0.1 /* until the first credit */

struct route {
    uint32_t wire, peer;
    bool leaves;
    char peer_name[sizeof(struct instance){0}.name];
    void *socket;
    uint64_t packets, messages; /* sent so far, or received whole */
    uint64_t credit;            /* at the sender: how many messages it may have sent in all */
    double tally_due_at;
    uint64_t delivered;            /* at the receiver: how many messages ZeroMQ has taken */
    struct buffer waiting[WINDOW]; /* message N is at N % WINDOW */
};

struct bridge {
    struct link *link;
    uint64_t epoch;
    ARRAY(struct route) routes;
    ARRAY(zmq_pollitem_t) awaited;
    struct buffer message;
};

static size_t task_of(const struct wiring *wiring, size_t instance)
{
    return wiring->instances.items[instance].node == COMMITTER_NODE ? HEAD_TASK : instance;
}

json_t *bridge_routes(const struct wiring *wiring, size_t task, const char *folder)
{
    json_t *routes = json_array();
    for (size_t i = 0; i < wiring->wires.count; i++) {
        const struct wire *wire = &wiring->wires.items[i];
        bool leaves = task_of(wiring, wire->from) == task, arrives = task_of(wiring, wire->to) == task;
        size_t peer = leaves ? wire->to : wire->from;
        if (leaves != arrives)
            json_array_append_new(routes, json_pack("{si si ss sb so}", "wire", (int)i, "peer",
                                                    (int)task_of(wiring, peer), "peer_name",
                                                    wiring->instances.items[peer].name, "leaves", leaves,
                                                    "endpoint", wiring_endpoint(folder, i)));
    }
    return routes;
}

static int open_route(struct bridge *bridge, void *context, json_t *json, struct error *error)
{
    struct route route = {0};
    const char *name, *endpoint;
    int leaves;
    json_error_t problem;
    if (json_unpack_ex(json, &problem, JSON_STRICT, "{si si ss sb ss}", "wire", &route.wire, "peer",
                       &route.peer, "peer_name", &name, "leaves", &leaves, "endpoint", &endpoint))
        return error_set(error, STATUS_USAGE, "a route in the worker's description: %s", problem.text);
    route.leaves = leaves;
    text_printable(name, route.peer_name, sizeof route.peer_name);
    if (!(route.socket = transport_socket(context, endpoint, !leaves, error)))
        return -1;
    array_push(&bridge->routes, route);
    return 0;
}

struct bridge *bridge_open(void *context, const json_t *routes, uint64_t epoch, struct link *link,
                           struct error *error)
{
    struct bridge *bridge = memory_zeroed(1, sizeof *bridge);
    *bridge = (struct bridge){link, .epoch = epoch};
    for (size_t i = 0; i < json_array_size(routes); i++) {
        if (open_route(bridge, context, json_array_get(routes, i), error)) {
            bridge_close(bridge);
            return NULL;
        }
    }
    return bridge;
}

void bridge_close(struct bridge *bridge)
{
    if (!bridge)
        return;
    for (size_t i = 0; i < bridge->routes.count; i++) {
        zmq_close(bridge->routes.items[i].socket);
        for (size_t slot = 0; slot < WINDOW; slot++)
            buffer_free(&bridge->routes.items[i].waiting[slot]);
    }
    array_free(&bridge->routes);
    array_free(&bridge->awaited);
    buffer_free(&bridge->message);
    free(bridge);
}

static struct packet packet_on(const struct bridge *bridge, const struct route *route, enum packet_kind kind,
                               uint64_t count)
{
    return (struct packet){route->peer, .header = {kind, route->wire, bridge->epoch, count}};
}

static int send_count(const struct bridge *bridge, const struct route *route, struct error *error)
{
    const struct packet packet = route->leaves
                                     ? packet_on(bridge, route, PACKET_TALLY, route->packets)
                                     : packet_on(bridge, route, PACKET_CREDIT, route->delivered + WINDOW);
    return link_send(bridge->link, &packet, error);
}

/* ZeroMQ gives all of a message's frames or none, so this leaves `message` whole or empty. */
static void collect_message(void *socket, struct buffer *message)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    message->size = 0;
    for (bool has_more = true; has_more;) {
        if (zmq_msg_recv(&frame, socket, ZMQ_DONTWAIT) < 0) {
            has_more = errno == EINTR;
            continue;
        }
        buffer_append(message, &(uint64_t){zmq_msg_size(&frame)}, sizeof(uint64_t));
        buffer_append(message, zmq_msg_data(&frame), zmq_msg_size(&frame));
        has_more = zmq_msg_more(&frame);
    }
    zmq_msg_close(&frame);
}

static int send_message(struct bridge *bridge, struct route *route, struct error *error)
{
    struct buffer *message = &bridge->message;
    collect_message(route->socket, message);
    for (size_t at = 0; at < message->size; at += DATA_BYTES) {
        bool is_last = message->size - at <= DATA_BYTES;
        struct packet packet =
            packet_on(bridge, route, is_last ? PACKET_LAST_DATA : PACKET_DATA, route->packets++);
        packet.body = message->bytes + at;
        packet.size = min_size(message->size - at, DATA_BYTES);
        if (link_send(bridge->link, &packet, error))
            return -1;
        route->messages += is_last;
    }
    return 0;
}

/* The frame that starts at `*at`, which then moves past it. NULL if it runs past the message's end. */
static const char *next_frame(const struct buffer *message, size_t *at, uint64_t *size)
{
    if (message->size - *at < sizeof *size)
        return NULL;
    memcpy(size, message->bytes + *at, sizeof *size);
    *at += sizeof *size;
    if (*size > message->size - *at)
        return NULL;
    *at += *size;
    return message->bytes + *at - *size;
}

static int refuse(const struct route *route, struct error *error)
{
    return error_set(error, STATUS_RETRY, "a packet from %s is damaged", route->peer_name);
}

/* ZeroMQ has said that it has room for a message. */
static int deliver_message(const struct bridge *bridge, struct route *route, struct error *error)
{
    struct buffer *message = &route->waiting[route->delivered++ % WINDOW];
    size_t at = 0;
    do {
        uint64_t size;
        const char *frame = next_frame(message, &at, &size);
        if (!frame)
            return refuse(route, error);
        if (transport_send_frame(route->socket, frame, size, at < message->size, error))
            return -1;
    } while (at < message->size);
    message->size = 0;
    if (message->capacity > 4 * DATA_BYTES)
        buffer_free(message);
    return send_count(bridge, route, error);
}

static short awaited_events(const struct route *route)
{
    if (route->leaves)
        return route->messages < route->credit ? ZMQ_POLLIN : 0;
    return route->delivered < route->messages ? ZMQ_POLLOUT : 0;
}

int bridge_carry(struct bridge *bridge, int milliseconds, bool *has_packet, struct error *error)
{
    size_t count = bridge->routes.count;
    double now = clock_seconds();
    bridge->awaited.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct route *route = &bridge->routes.items[i];
        array_push(&bridge->awaited, {.socket = route->socket, .events = awaited_events(route)});
        if (!route->leaves || now < route->tally_due_at)
            continue;
        route->tally_due_at = now + (route->credit ? TALLY_SECONDS : FIRST_TALLY_SECONDS);
        if (send_count(bridge, route, error))
            return -1;
    }
    array_push(&bridge->awaited, {.fd = bridge->link->socket, .events = ZMQ_POLLIN});
    const zmq_pollitem_t *awaited = bridge->awaited.items;
    if (zmq_poll(bridge->awaited.items, (int)bridge->awaited.count, milliseconds) < 0 && errno != EINTR)
        return error_set(error, STATUS_FAILED, "ZeroMQ cannot wait: %s", zmq_strerror(errno));
    *has_packet = awaited[count].revents;
    for (size_t i = 0; i < count; i++) {
        struct route *route = &bridge->routes.items[i];
        if (awaited[i].revents &&
            (route->leaves ? send_message(bridge, route, error) : deliver_message(bridge, route, error)))
            return -1;
    }
    return 0;
}

static int take_on(const struct bridge *bridge, struct route *route, const struct packet *packet,
                   struct error *error)
{
    const struct packet_header *header = &packet->header;
    if (route->leaves != (header->kind == PACKET_CREDIT) || packet->size > DATA_BYTES)
        return refuse(route, error);
    if (route->leaves) {
        route->credit = header->count;
        return 0;
    }
    if (header->count != route->packets)
        return error_set(error, STATUS_RETRY, "Storm has lost packets from %s", route->peer_name);
    if (header->kind == PACKET_TALLY)
        return send_count(bridge, route, error);
    if (route->messages == route->delivered + WINDOW)
        return refuse(route, error);
    buffer_append(&route->waiting[route->messages % WINDOW], packet->body, packet->size);
    route->packets++;
    route->messages += header->kind == PACKET_LAST_DATA;
    return 0;
}

int bridge_take(struct bridge *bridge, const struct packet *packet, struct error *error)
{
    if (packet->header.epoch != bridge->epoch)
        return 0;
    for (size_t i = 0; packet->header.kind >= PACKET_DATA && i < bridge->routes.count; i++) {
        struct route *route = &bridge->routes.items[i];
        if (route->wire == packet->header.wire && route->peer == packet->peer)
            return take_on(bridge, route, packet, error);
    }
    return error_set(error, STATUS_RETRY, "a packet from task %u belongs to no wire", packet->peer);
}
