/* Carries wires between tasks. On each side the bridge stands in for the wire's far end, so the spout, the
 * bolts and the committer use ZeroMQ just as they do on one machine.
 *
 * A message travels as its frames, each after its size in eight bytes. That is cut into PACKET_DATA packets,
 * of which the last is a PACKET_LAST_DATA. Their `count` numbers them along the wire, so a packet that Storm
 * has dropped shows as a gap. Nothing is sent twice: a gap is a fault, and the topology restarts.
 *
 * Storm's queues count tuples and not bytes, so the receiver sets the pace. Its PACKET_CREDIT says how many
 * messages the sender may have sent in all. The sender also repeats a PACKET_TALLY with the number of its
 * packets so far, and gets a credit in answer. That reveals a gap at the very end and makes up for a lost
 * credit. It also keeps the first message back until Storm has connected the two tasks both ways. */
#pragma once

#include "runtime/storm/link.h"
#include "runtime/topology/wiring.h"

struct bridge;

/* The wires between a task and the others, for bridge_open. `folder` is as for wiring_to_json. */
json_t *bridge_routes(const struct wiring *wiring, size_t task, const char *folder);

/* `context` is ZeroMQ's. Packets of any other epoch are ignored. */
struct bridge *bridge_open(void *context, const json_t *routes, uint64_t epoch, struct link *link,
                           struct error *error);
void bridge_close(struct bridge *bridge);

/* Sends and delivers what it can, after waiting at most this long for something to do. `*has_packet` tells
 * whether the link has one to receive. */
int bridge_carry(struct bridge *bridge, int milliseconds, bool *has_packet, struct error *error);

/* Takes a packet of a wire's kinds. One that does not fit is an error with STATUS_RETRY. */
int bridge_take(struct bridge *bridge, const struct packet *packet, struct error *error);
