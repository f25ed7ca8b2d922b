/* A topology as processes and the wires between them.
 *
 * A wire carries only the parts that its receiver takes. The spout's own parts go straight to the bolts that
 * want them, and writes go straight to the committer, so no process copies what it does not read.
 *
 * A look-up is small, and most of its time goes to waking processes. So it travels only on the wires that
 * lead to its answer. On its way to a scoring bolt it also bypasses the filters, which would drop nothing at
 * a look-up's threshold. */
#pragma once

#include "runtime/topology/topology.h"

#define COMMITTER_NODE NO_NODE

struct instance {
    size_t node; /* or COMMITTER_NODE */
    char name[80];
    struct shard shard;
};

struct wire {
    size_t from, to; /* instances */
    unsigned parts;  /* PART_BITs */
    enum wire_role {
        WIRE_STREAM, /* one share of a stream of the topology */
        WIRE_SIDE,   /* the spout's parts, to a bolt further down */
        WIRE_COMMIT,
        WIRE_MERGE, /* from one of several shards, which each cut a batch into pieces of their own */
    } role;
    uint32_t share, share_count;
    enum grouping grouping;
    enum wire_traffic {
        TRAFFIC_ALL,
        TRAFFIC_NO_LOOK_UPS,
        TRAFFIC_LOOK_UPS
    } traffic;
};

struct wiring {
    ARRAY(struct instance) instances; /* the spout first and the committer last */
    ARRAY(struct wire) wires;
};

void wiring_plan(struct wiring *wiring, const struct topology *topology);
void wiring_free(struct wiring *wiring);

/* The parts that any receiver takes from this instance, of a look-up or of any other batch. */
unsigned wiring_parts_from(const struct wiring *wiring, size_t instance, bool is_look_up);

static inline bool wire_carries_batch(const struct wire *wire, bool is_look_up)
{
    return wire->traffic != (is_look_up ? TRAFFIC_NO_LOOK_UPS : TRAFFIC_LOOK_UPS);
}

/* This instance's ends of its wires, for transport_open. The sockets are in `folder`, or within the process
 * if that is NULL. */
json_t *wiring_to_json(const struct wiring *wiring, size_t instance, const char *folder);
json_t *wiring_endpoint(const char *folder, size_t wire);
