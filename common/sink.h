/* What a sink is: a descriptor that takes the events (see tuples/event.h) out of the topology.
 *
 * All of a state's events form one text, and a position is a byte offset in it. The outbox in Redis holds the
 * part of that text that some sink has yet to deliver. It is committed with each batch, and so is each sink's
 * position, so after a crash a sink is offered the events from its own position on. */
#pragma once

#include <stdatomic.h>

#include "common/base/option.h"

struct sink {
    const void *settings;
    _Atomic uint64_t *position;      /* of the first event that has not been delivered */
    void *state;                     /* the sink's own */
    const _Atomic bool *is_stopping; /* the run is draining, so wait for no server; may be NULL */
};

/* A type has either `write` or `deliver`. */
struct sink_type {
    const char *name;
    const struct option *options; /* keys of the topology's `config` */
    size_t settings_size;
    bool (*is_on)(const void *settings);
    bool awaits_disk;     /* `deliver` gets only what the private Redis would still have after a power cut */
    double pause_seconds; /* between deliveries while batches keep coming, where each has a price */

    /* For a destination in the state's own Redis: adds writes to the transaction that commits `events`. It
     * can never fall behind, so it needs no outbox. */
    void (*write)(const struct sink *sink, const struct buffer *events, struct buffer *writes);
    /* Optional. It gets the `events` that were waiting, as `deliver` does. A destination that remembers how
     * far it has come moves the position past those that it has. */
    int (*open)(struct sink *sink, const char *events, size_t size, struct error *error);
    /* `events` are the committed ones from the position on, in whole lines. Moves the position past those
     * that have arrived. Unless it `must_finish`, it may leave some, and is offered them again. */
    int (*deliver)(struct sink *sink, const char *events, size_t size, bool must_finish, struct error *error);
    /* Optional. Called even if `open` failed. */
    void (*close)(struct sink *sink);
};
