/* Changing a state. It has one writer at a time, and every change is a transaction.
 *
 * A writer that was killed may have a transaction still on its way to Redis. So each start of a topology
 * begins a new epoch (see claim.h) before it reads the state, and a transaction applies only within its own
 * epoch. */
#pragma once

#include "redis/store.h"

/* Before a state is begun: fails if keys that it would use exist already, and so are someone else's. */
int writer_require_vacant(struct store *store, struct error *error);

/* Applies all of `writes` (see writes.h), or none. It fails if Redis has them only in its memory, because it
 * could not write its file. After an error the connection is of no more use. */
int writer_commit(struct store *store, uint64_t epoch, const struct buffer *writes, struct error *error);
