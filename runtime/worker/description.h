/* All that a worker needs to run one bolt, besides its frames. As JSON it can go to a process that shares
 * nothing with the supervisor. docs/internals/architecture.md shows one. */
#pragma once

#include "redis/state.h"
#include "runtime/topology/wiring.h"

struct description {
    char *type_name;
    char *redis, *state; /* the URL and the name of the state, for a bolt that restores from it */
    struct ratio threshold, look_up_threshold;
    uint64_t stored_records, dropped_records, piece_bytes;
    uint64_t shard, shards; /* which it is, from 0, of how many */
    uint64_t threads;
    char *snapshot;           /* the path of its snapshot, if it may have one */
    uint64_t seal, next_seal; /* of the snapshot to load, or 0; and of one to save */
    bool maps_snapshot, is_temporary;
    bool events, moves, across_inputs, one_to_one;
    bool verifies;          /* no suffix bolt follows, so it must turn its candidates into matches */
    bool verifies_look_ups; /* the same, where only look-ups go round the filters */
    const struct bolt_type *type;
    void *settings;
    struct schema schema;
    json_t *subjects; /* part of the JSON that was read, or NULL */
};

/* Describes one instance of a bolt, all but its "wires". The result may hold a password. */
json_t *description_write(const struct topology *topology, const struct wiring *wiring, size_t instance,
                          const struct state *state, const struct redis_address *address, bool is_temporary);

/* Free the description even after a failure. */
int description_read(struct description *description, const json_t *json, struct error *error);
void description_free(struct description *description);
