/* Getting the private Redis's data onto its disk. */
#pragma once

#include "redis/store.h"

/* What Redis says of its append-only file. */
struct persistence {
    bool is_rewriting, rewrite_failed, write_failed;
    bool is_saving; /* a snapshot, as for a backup */
    uint64_t file_bytes, memory_bytes;
    uint64_t data_bytes; /* the part of the memory that holds values */
};

int persistence_ask(struct store *store, struct persistence *persistence, struct error *error);

/* Returns once everything committed is on disk, or fails if Redis could not write it. `folder` is the
 * server's data folder. */
int persistence_sync(struct store *store, const char *folder, struct error *error);
/* Its two halves. The second waits for the disk, and needs no connection. */
int persistence_check_writes(struct store *store, struct error *error);
int persistence_sync_files(const char *folder, struct error *error);
