/* A task's link to the others: a Unix socket to the adapter in storm/, which passes packets on as tuples.
 *
 * On the socket, a packet is the other task's number and the size of the rest, each as four bytes in network
 * order, and then the rest: a `struct packet_header` and a body. The adapter reads only those eight bytes.
 * Between two tasks Storm keeps packets in order, but it may drop any of them. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "common/containers/buffer.h"

/* The task with the supervisor, the spout and the committer. Any other has the number of its instance. */
#define HEAD_TASK 0
#define PACKET_MOST_BODY_BYTES (16u << 20)

/* The first three kinds must keep their numbers and meanings in every version, so that tasks of different
 * versions can still tell the user that they differ. */
enum packet_kind {
    PACKET_START,  /* from the head: run the bolt that the body describes, and report */
    PACKET_CALL,   /* from the head: report */
    PACKET_REPORT, /* to the head: see task_report.h */
    PACKET_DATA,   /* the rest belong to one wire: see bridge.h */
    PACKET_LAST_DATA,
    PACKET_TALLY,
    PACKET_CREDIT,
    PACKET_KIND_COUNT,
};

struct packet_header {
    uint32_t kind, wire;
    uint64_t epoch, count;
};

struct packet {
    uint32_t peer; /* the task that it goes to, or comes from */
    struct packet_header header;
    const char *body;
    size_t size;
};

struct link {
    int socket;
    struct buffer body; /* of the last packet received */
};

int link_open(struct link *link, const char *path, struct error *error);
void link_close(struct link *link);

int link_send(const struct link *link, const struct packet *packet, struct error *error);
/* The same with `json` as the body. It takes `json` over. */
int link_send_json(const struct link *link, struct packet packet, json_t *json, struct error *error);
/* Gives the adapter an object of numbers, which it takes over, to show as this task's metrics. */
int link_send_metrics(const struct link *link, json_t *metrics, struct error *error);

/* Waits for a whole packet, which lives until the next call. */
int link_receive(struct link *link, struct packet *packet, struct error *error);
