/* Being a state's one writer.
 *
 * The writer of epoch E (see writer.h) is subscribed to a channel that is named after E. Unlike a key with a
 * lifetime, a subscription ends the moment its holder does. Redis may keep that of a connection that broke
 * without its knowing, but only the current epoch's counts, so such a one does no harm once the epoch is
 * past. */
#pragma once

#include "redis/store.h"

/* Starts zeroed, but for `is_brief`. */
struct claim {
    bool is_brief;        /* others wait for it, where a run's claim makes them give up */
    struct store *holder; /* the subscribed connection */
    uint64_t epoch;
    uint64_t unsure_epoch; /* one that it began, or not: the reply was lost */
    bool was_refused;      /* claim_take found that a run has the state */
    bool awaits_pong;
};

/* Begins a new epoch as the state's writer, perhaps after waiting for a brief command. It takes the place of
 * this claim's own earlier epochs, and fails with STATUS_USAGE if another run is the writer. It also refuses
 * a Redis that may evict keys. */
int claim_take(struct claim *claim, struct store *store, struct error *error);
void claim_release(struct claim *claim);

/* Never waits. Fails once the connection, and so the claim, is lost. Call it when the descriptor is readable.
 */
int claim_check(struct claim *claim, struct error *error);
int claim_descriptor(const struct claim *claim);

/* Asks Redis for a sign of life. `awaits_pong` is set until claim_check has seen one. */
void claim_ping(struct claim *claim);
