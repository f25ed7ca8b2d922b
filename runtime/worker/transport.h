/* One process's ends of its wires: a ZeroMQ PUSH/PULL pair on a Unix socket for each.
 *
 * A message is one piece of a batch: a header frame, then a frame for each part that the wire carries.
 * ZeroMQ's high-water mark counts messages, and a piece has a bounded size, so together they bound the bytes
 * that wait on a wire; past that the sender blocks. Each wire has its own socket, so a receiver that waits
 * for one sender never has to buffer another. */
#pragma once

#include "runtime/topology/wiring.h"

struct transport;

/* The size at which a bolt ships a piece, so that a wire holds about `queue_bytes`. */
size_t transport_piece_bytes(uint64_t queue_bytes);

/* `wires` are as wiring_to_json makes them. A process that has opened a transport must not fork. */
struct transport *transport_open(const json_t *wires, struct error *error);
/* Drops whatever is still on its way. */
void transport_close(struct transport *transport);

/* Sends each receiver its parts of the piece, or its share of the pairs. */
int transport_send(struct transport *transport, const struct batch *piece, struct error *error);

/* The size of the parts that have been sent since the last call. */
uint64_t transport_take_bytes_sent(struct transport *transport);

bool transport_brings_look_ups(const struct transport *transport);

/* For a bolt: waits for the next piece from each instance upstream and merges them, in order. The first
 * piece of a batch also gets the spout's parts. `own` is the type of its PART_OWN, if it takes that.
 * Where the streams of several shards meet, the piece is the whole batch. */
int transport_receive_piece(struct transport *transport, const struct tuple_type *own, struct batch *piece,
                            struct error *error);

/* For the committer: waits for every piece of the next batch from every sender, and merges them. */
int transport_receive_batch(struct transport *transport, struct batch *batch, struct error *error);

/* For a bridge, which stands in for the far ends of wires: the ZeroMQ context, one end of a wire in it, and
 * sending one frame of a message. */
void *transport_context(const struct transport *transport);
void *transport_socket(void *context, const char *endpoint, bool sends, struct error *error);
int transport_send_frame(void *socket, const void *bytes, size_t size, bool more, struct error *error);
