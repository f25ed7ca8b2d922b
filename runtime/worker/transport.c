#include "runtime/worker/transport.h"

#include <errno.h>
#include <malloc.h>
#include <zmq.h>

#include "common/base/numbers.h"
#include "common/tuples/inspector.h"

#define PIECES_PER_WIRE 16
/* Half wait at the sender and half at the receiver. But every shard gets a copy of the records, so it keeps
 * few. */
#define PIECES_IN_SHARD 2
/* A sender that starts before its receiver has bound tries again this soon. */
#define RECONNECT_MILLISECONDS 2
#define MOST_KEPT_BYTES ((size_t)1 << 20)

struct port {
    struct wire wire;
    void *socket;
    struct batch gathered; /* where whole batches are received: this sender's part of the next, so far */
    bool is_gathered;      /* and that is all of it */
};

struct transport {
    void *context;
    ARRAY(struct port) in, out;
    ARRAY(zmq_pollitem_t) awaited;
    bool is_within_batch, is_within_look_up, merges_shards;
    struct buffer share;
    uint64_t bytes_sent;
};

size_t transport_piece_bytes(uint64_t queue_bytes)
{
    return queue_bytes / PIECES_PER_WIRE;
}

static int fail(const char *action, struct error *error)
{
    return error_set(error, STATUS_FAILED, "ZeroMQ cannot %s: %s", action, zmq_strerror(errno));
}

static int set_option(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value);
}

static void *open_socket(void *context, const char *endpoint, bool sends, int pieces, struct error *error)
{
    void *socket = zmq_socket(context, sends ? ZMQ_PUSH : ZMQ_PULL);
    if (socket && !set_option(socket, ZMQ_LINGER, 0) &&
        !set_option(socket, sends ? ZMQ_SNDHWM : ZMQ_RCVHWM, pieces) &&
        !set_option(socket, ZMQ_RECONNECT_IVL, RECONNECT_MILLISECONDS) &&
        !(sends ? zmq_connect : zmq_bind)(socket, endpoint))
        return socket;
    fail("set up a socket", error);
    zmq_close(socket);
    return NULL;
}

void *transport_socket(void *context, const char *endpoint, bool sends, struct error *error)
{
    return open_socket(context, endpoint, sends, PIECES_PER_WIRE / 2, error);
}

void *transport_context(const struct transport *transport)
{
    return transport->context;
}

static int open_port(struct transport *transport, json_t *end, struct error *error)
{
    struct wire wire = {0};
    const char *endpoint;
    int sends = 0, is_in_shard = 0;
    json_error_t problem;
    if (json_unpack_ex(end, &problem, JSON_STRICT, "{ss s?b si s?i s?i s?i s?i s?i s?b}", "endpoint",
                       &endpoint, "sends", &sends, "parts", &wire.parts, "role", &wire.role, "share",
                       &wire.share, "share_count", &wire.share_count, "grouping", &wire.grouping, "traffic",
                       &wire.traffic, "in_shard", &is_in_shard))
        return error_set(error, STATUS_USAGE, "a wire in the worker's description: %s", problem.text);
    void *socket = open_socket(transport->context, endpoint, sends,
                               is_in_shard && !sends ? PIECES_IN_SHARD : PIECES_PER_WIRE / 2, error);
    if (!socket)
        return -1;
    transport->merges_shards |= !sends && wire.role == WIRE_MERGE;
    array_push(sends ? &transport->out : &transport->in, {.wire = wire, .socket = socket});
    return 0;
}

/* ZeroMQ allocates every message. Keeping freed memory on the heap saves the page faults of fresh memory. */
static void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

struct transport *transport_open(const json_t *wires, struct error *error)
{
    keep_freed_memory();
    struct transport *transport = memory_zeroed(1, sizeof *transport);
    transport->context = zmq_ctx_new();
    int result = transport->context ? 0 : fail("start", error);
    for (size_t i = 0; !result && i < json_array_size(wires); i++)
        result = open_port(transport, json_array_get(wires, i), error);
    if (!result)
        return transport;
    transport_close(transport);
    return NULL;
}

void transport_close(struct transport *transport)
{
    if (!transport)
        return;
    for (size_t i = 0; i < transport->in.count; i++) {
        zmq_close(transport->in.items[i].socket);
        batch_free(&transport->in.items[i].gathered);
    }
    for (size_t i = 0; i < transport->out.count; i++)
        zmq_close(transport->out.items[i].socket);
    if (transport->context)
        zmq_ctx_term(transport->context);
    array_free(&transport->in);
    array_free(&transport->out);
    array_free(&transport->awaited);
    buffer_free(&transport->share);
    free(transport);
}

static const struct buffer *share_of(struct transport *transport, const struct wire *wire,
                                     const struct batch *piece)
{
    transport->share.size = 0;
    uint64_t turn = piece->header.number;
    for (const struct pair *pair = NULL; (pair = pair_next(&piece->parts[PART_PAIRS], pair)); turn++) {
        uint64_t later = wire->grouping & GROUPING_BY_LATER ? pair->later.record : 0;
        uint64_t earlier = wire->grouping & GROUPING_BY_EARLIER ? pair->earlier.record : 0;
        uint64_t choice = wire->grouping == GROUPING_SHUFFLE ? turn : mix_u64(later << 32 | earlier);
        if (choice % wire->share_count == wire->share)
            buffer_append(&transport->share, pair, pair_bytes(pair));
    }
    return &transport->share;
}

int transport_send_frame(void *socket, const void *bytes, size_t size, bool more, struct error *error)
{
    while (zmq_send(socket, size ? bytes : "", size, more ? ZMQ_SNDMORE : 0) < 0)
        if (errno != EINTR)
            return fail("send", error);
    return 0;
}

static bool carries(const struct wire *wire, enum part part)
{
    return wire->parts & PART_BIT(part);
}

static bool is_worth_sending(const struct wire *wire, const struct batch *piece)
{
    bool worth = (wire->role != WIRE_COMMIT && wire->role != WIRE_MERGE) || !batch_has(piece, BATCH_MORE);
    for (enum part part = 0; part < PART_COUNT; part++)
        worth |= carries(wire, part) && piece->parts[part].size;
    return worth;
}

/* The wires share one copy of each part. */
static int send_shared(void *socket, zmq_msg_t *copy, const struct buffer *part, bool more,
                       struct error *error)
{
    if (zmq_msg_size(copy) != part->size) {
        if (zmq_msg_init_size(copy, part->size))
            return fail("send", error);
        memcpy(zmq_msg_data(copy), part->bytes, part->size);
    }
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    int result = zmq_msg_copy(&frame, copy) ? fail("send", error) : 0;
    while (!result && zmq_msg_send(&frame, socket, more ? ZMQ_SNDMORE : 0) < 0)
        result = errno == EINTR ? 0 : fail("send", error);
    zmq_msg_close(&frame);
    return result;
}

static int send_on(struct transport *transport, const struct port *port, const struct batch *piece,
                   zmq_msg_t *copies, struct error *error)
{
    const struct wire *wire = &port->wire;
    if (transport_send_frame(port->socket, &piece->header, sizeof piece->header, true, error))
        return -1;
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (!carries(wire, part))
            continue;
        bool more = wire->parts >> part > 1, is_divided = part == PART_PAIRS && wire->share_count > 1;
        const struct buffer *frame = is_divided ? share_of(transport, wire, piece) : &piece->parts[part];
        if (is_divided ? transport_send_frame(port->socket, frame->bytes, frame->size, more, error)
                       : send_shared(port->socket, &copies[part], frame, more, error))
            return -1;
        transport->bytes_sent += frame->size;
    }
    return 0;
}

int transport_send(struct transport *transport, const struct batch *piece, struct error *error)
{
    zmq_msg_t copies[PART_COUNT];
    for (enum part part = 0; part < PART_COUNT; part++)
        zmq_msg_init(&copies[part]);
    int result = 0;
    for (size_t i = 0; i < transport->out.count && !result; i++) {
        const struct port *port = &transport->out.items[i];
        if (wire_carries_batch(&port->wire, batch_has(piece, BATCH_QUERY)) &&
            is_worth_sending(&port->wire, piece))
            result = send_on(transport, port, piece, copies, error);
    }
    for (enum part part = 0; part < PART_COUNT; part++)
        zmq_msg_close(&copies[part]);
    return result;
}

uint64_t transport_take_bytes_sent(struct transport *transport)
{
    uint64_t bytes = transport->bytes_sent;
    transport->bytes_sent = 0;
    return bytes;
}

static int refuse_message(struct error *error)
{
    return error_set(error, STATUS_FAILED, "a message on a wire is cut short or damaged");
}

static int check_in_step(struct batch_header expected, struct batch_header found, struct error *error)
{
    if (batch_headers_agree(expected, found))
        return 0;
    return error_set(error, STATUS_FAILED, "batches %llu and %llu came together, and their headers differ",
                     (unsigned long long)expected.number, (unsigned long long)found.number);
}

/* `*has_more` says whether the message has a frame left, before this one and after it. */
static int receive_frame(void *socket, struct buffer *out, bool *has_more, struct error *error)
{
    if (!*has_more)
        return refuse_message(error);
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    int result = 0;
    while (!result && zmq_msg_recv(&frame, socket, 0) < 0)
        result = errno == EINTR ? 0 : fail("receive", error);
    buffer_append(out, zmq_msg_data(&frame), zmq_msg_size(&frame));
    *has_more = zmq_msg_more(&frame);
    zmq_msg_close(&frame);
    return result;
}

/* Adds one message's parts to `batch`, and gives it the message's header. With `goes_on`, that must agree
 * with the one that it has. */
static int receive_on(const struct port *port, const struct tuple_type *own, struct batch *batch,
                      bool goes_on, struct error *error)
{
    struct buffer first = {0};
    struct batch_header before = batch->header;
    bool has_more = true;
    int result = receive_frame(port->socket, &first, &has_more, error);
    if (!result && first.size != sizeof batch->header)
        result = error_set(error, STATUS_FAILED, "a message on a wire does not start with a batch header");
    if (!result)
        memcpy(&batch->header, first.bytes, sizeof batch->header);
    buffer_free(&first);
    if (result || (goes_on && check_in_step(before, batch->header, error)))
        return -1;
    for (enum part part = 0; part < PART_COUNT; part++) {
        struct buffer *frames = &batch->parts[part];
        size_t start = frames->size;
        if (carries(&port->wire, part) && receive_frame(port->socket, frames, &has_more, error))
            return -1;
        if (frames->size > start && !frame_is_whole(part == PART_OWN && own ? own : &part_tuples[part],
                                                    frames->bytes + start, frames->size - start))
            return refuse_message(error);
    }
    return has_more ? refuse_message(error) : 0;
}

bool transport_brings_look_ups(const struct transport *transport)
{
    bool brings = false;
    for (size_t i = 0; i < transport->in.count; i++)
        brings |= wire_carries_batch(&transport->in.items[i].wire, true);
    return brings;
}

int transport_receive_piece(struct transport *transport, const struct tuple_type *own, struct batch *piece,
                            struct error *error)
{
    if (!transport->in.count)
        return error_set(error, STATUS_USAGE, "the worker's description has no wire to receive on");
    if (transport->merges_shards)
        return transport_receive_batch(transport, piece, error);
    batch_clear(piece);
    size_t received = 0, shares = 0;
    bool is_look_up = transport->is_within_look_up;
    /* The wires that carry every batch come first, and tell which of the others have this one. */
    for (size_t turn = 0; turn < 2 * transport->in.count; turn++) {
        const struct port *port = &transport->in.items[turn % transport->in.count];
        if ((port->wire.traffic == TRAFFIC_ALL) != (turn < transport->in.count) ||
            !wire_carries_batch(&port->wire, is_look_up) ||
            (port->wire.role == WIRE_SIDE && transport->is_within_batch))
            continue;
        uint32_t more =
            received ? piece->header.flags & BATCH_MORE : 0; /* which the spout's side never says */
        if (receive_on(port, own, piece, received++, error))
            return -1;
        piece->header.flags |= more;
        is_look_up = batch_has(piece, BATCH_QUERY);
        shares += port->wire.role == WIRE_STREAM;
    }
    if (!received)
        return error_set(error, STATUS_USAGE, "the worker's description has no wire for this batch");
    transport->is_within_batch = batch_has(piece, BATCH_MORE);
    transport->is_within_look_up = transport->is_within_batch && is_look_up;
    if (shares > 1) {
        pairs_sort(&piece->parts[PART_PAIRS]);
        matches_sort(&piece->parts[PART_MATCHES]);
    }
    return 0;
}

/* Whether all the wires that carry the next batch have given all of it. The others may have a later one. */
static bool is_next_gathered(const struct transport *transport, bool *is_look_up)
{
    const struct port *ports = transport->in.items, *end = ports + transport->in.count;
    *is_look_up = false;
    for (const struct port *port = ports; port < end; port++)
        *is_look_up |=
            port->wire.traffic == TRAFFIC_ALL && port->is_gathered && batch_has(&port->gathered, BATCH_QUERY);
    for (const struct port *port = ports; port < end; port++)
        if (!port->is_gathered && wire_carries_batch(&port->wire, *is_look_up))
            return false;
    return true;
}

/* Reads from whichever sender is ready. Reading them in turn could deadlock, since one may be blocked behind
 * a bolt that is waiting for room on another wire. */
static int gather(struct transport *transport, struct error *error)
{
    transport->awaited.count = 0;
    for (const struct port *port = transport->in.items; port < transport->in.items + transport->in.count;
         port++)
        array_push(&transport->awaited,
                   {.socket = port->socket, .events = port->is_gathered ? 0 : ZMQ_POLLIN});
    if (zmq_poll(transport->awaited.items, (int)transport->in.count, -1) < 0)
        return errno == EINTR ? 0 : fail("wait", error);
    for (size_t i = 0; i < transport->in.count; i++) {
        struct port *port = &transport->in.items[i];
        if (!(transport->awaited.items[i].revents & ZMQ_POLLIN))
            continue;
        if (receive_on(port, NULL, &port->gathered, batch_has(&port->gathered, BATCH_MORE), error))
            return -1;
        port->is_gathered = !batch_has(&port->gathered, BATCH_MORE);
    }
    return 0;
}

/* A revision makes one batch far larger than the rest, so its memory is neither copied nor kept. */
static void move_bytes(struct buffer *to, struct buffer *from)
{
    if (!to->size) {
        struct buffer empty = *to;
        *to = *from;
        *from = empty;
    }
    buffer_append(to, from->bytes, from->size);
    from->size = 0;
    if (from->capacity > MOST_KEPT_BYTES)
        buffer_free(from);
}

int transport_receive_batch(struct transport *transport, struct batch *batch, struct error *error)
{
    bool is_look_up;
    while (!is_next_gathered(transport, &is_look_up))
        if (gather(transport, error))
            return -1;
    batch_clear(batch);
    size_t received = 0, shares = 0;
    for (struct port *port = transport->in.items; port < transport->in.items + transport->in.count; port++) {
        struct batch *gathered = &port->gathered;
        if (!wire_carries_batch(&port->wire, is_look_up))
            continue;
        if (!received++)
            batch->header = gathered->header;
        if (check_in_step(batch->header, gathered->header, error))
            return -1;
        shares += gathered->parts[PART_MATCHES].size > 0;
        for (enum part part = 0; part < PART_COUNT; part++)
            move_bytes(&batch->parts[part], &gathered->parts[part]);
        port->is_gathered = false;
    }
    if (shares > 1)
        matches_sort(&batch->parts[PART_MATCHES]);
    return 0;
}
