/* Getting the private Redis's data onto its disk, and erased data off it. */
#pragma once

#include "redis/store.h"

/* Returns once everything committed is on disk, or fails if Redis could not write it. `folder` is the
 * server's data folder. */
int persistence_sync(struct store *store, const char *folder, struct error *error);

/* Has Redis write its append-only file afresh from what it now holds. `*begun` starts false; call this until
 * `*done`. A rewrite that was already under way does not count, since it may hold what was erased. */
int persistence_compact(struct store *store, const char *folder, bool *begun, bool *done,
                        struct error *error);
