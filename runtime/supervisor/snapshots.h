/* Which snapshots (see common/containers/snapshot.h) a start of the topology loads, and which it may save.
 *
 * They are a cache in the state folder, a file for each process of a bolt that has them. Redis stays the
 * record: the last batch of the run that saves them stores a random token there, with the number of records
 * that they cover. A file counts only if its seal follows from that token, the build, and the bolt's
 * type and shard.
 *
 * Deleted text must not stay in them. So the transaction that removes anything drops the token, the files go
 * just before it, and memory that has seen a removal is never saved. */
#pragma once

#include "common/containers/snapshot.h"
#include "redis/state.h"
#include "runtime/topology/wiring.h"

struct snapshots {
    const char *folder, *name; /* of the state; the folder is NULL if there is none */
    bool are_possible;
    uint32_t records; /* that the loaded ones cover; 0 if none are loaded */
    uint64_t seal;    /* from which theirs follow */
    uint64_t next_token, next_seal;
};

/* Also removes the files that are of no use. The arguments must outlive it. */
void snapshots_find(struct snapshots *snapshots, const char *folder, const struct topology *topology,
                    const struct wiring *wiring, const struct state *state);

/* For a reader of the state: the snapshot of its score bolt, if it has one and no more. `folder` may be NULL.
 */
void snapshots_locate_score(const char *folder, const char *name, const struct state *state,
                            struct snapshot_file *file);

/* Adds to a worker's description. */
void snapshots_describe(const struct snapshots *snapshots, const struct topology *topology,
                        const struct wiring *wiring, size_t instance, bool only_looks_up,
                        json_t *description);

/* Whether new ones are worth their time, for a state of so many records. */
bool snapshots_are_due(const struct snapshots *snapshots, uint64_t records, uint64_t least_records);

/* Whether this start of the topology has saved them all. */
bool snapshots_were_saved(const struct snapshots *snapshots, const struct topology *topology,
                          const struct wiring *wiring);

void snapshots_remove(const struct snapshots *snapshots);
