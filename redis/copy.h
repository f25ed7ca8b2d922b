/* Copies a state from one Redis to another, item by item, so the two servers may be of any versions. */
#pragma once

#include "redis/store.h"

/* `to` is empty, and has no other user. It gets all but the stream of events, as of one commit. If a topology
 * commits meanwhile, it starts again, and after a few tries fails with STATUS_RETRY. */
int copy_state(struct store *from, struct store *to, struct error *error);
