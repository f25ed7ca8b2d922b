/* A compacted topic drops each tombstone after delete.retention.ms, and its offsets show no trace of that. A
 * reader that has been behind for longer may never hear of a deletion. So the reader remembers the last
 * moment for which it has read all that the topic had then. Times are milliseconds since 1970. */
#pragma once

#include "kafka/offsets.h"

#define TOMBSTONES_LAST_FOREVER (-1)

/* It starts zeroed, but for `caught_up_at` and `saved_at`, which are 0 only if the topic was never read. */
struct tombstone_watch {
    int64_t caught_up_at;
    int64_t saved_at;   /* the `caught_up_at` that was last committed */
    kafka_extents goal; /* what the topic had at `goal_at`; none once it has been read */
    int64_t goal_at;
};

/* The topic had these extents at `now`. `offsets` must fit them. Fails if there is something to read, and the
 * reader has been behind for longer than the tombstones' `lifetime`. */
int tombstone_watch_check(struct tombstone_watch *watch, const kafka_offsets *offsets,
                          const kafka_extents *extents, int64_t now, int64_t lifetime, struct error *error);

/* Moves `caught_up_at` on if the offsets have reached the goal. */
void tombstone_watch_advance(struct tombstone_watch *watch, const kafka_offsets *offsets);

/* Whether `caught_up_at` is worth a commit of its own. Without those, a quiet time would count as a pause. */
bool tombstone_watch_is_stale(const struct tombstone_watch *watch, int64_t lifetime);
