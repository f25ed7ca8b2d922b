#include "kafka/tombstones.h"

#include <inttypes.h>

/* The time is committed about this often in a lifetime, so a pause may seem longer by that share. */
#define SAVES_IN_A_LIFETIME 20

void tombstone_watch_advance(struct tombstone_watch *watch, const kafka_offsets *offsets)
{
    if (!watch->goal.count || kafka_offsets_lag(offsets, &watch->goal))
        return;
    watch->caught_up_at = watch->goal_at;
    watch->goal.count = 0;
}

int tombstone_watch_check(struct tombstone_watch *watch, const kafka_offsets *offsets,
                          const kafka_extents *extents, int64_t now, int64_t lifetime, struct error *error)
{
    tombstone_watch_advance(watch, offsets);
    if (!watch->caught_up_at || !kafka_offsets_lag(offsets, extents))
        watch->caught_up_at = now;
    if (lifetime != TOMBSTONES_LAST_FOREVER && now - watch->caught_up_at > lifetime)
        return error_set(error, STATUS_FAILED,
                         "it is compacted, and was last read to its end %" PRId64
                         " s ago, which is longer than its tombstones last (delete.retention.ms is %" PRId64
                         "), so deletions may have been missed; feed a new state, or run once with "
                         "--accept-gaps to go on regardless",
                         (now - watch->caught_up_at) / 1000, lifetime);
    if (!watch->goal.count) {
        memcpy(array_extend(&watch->goal, extents->count), extents->items,
               extents->count * sizeof *extents->items);
        watch->goal_at = now;
    }
    return 0;
}

bool tombstone_watch_is_stale(const struct tombstone_watch *watch, int64_t lifetime)
{
    return lifetime != TOMBSTONES_LAST_FOREVER &&
           watch->caught_up_at - watch->saved_at > lifetime / SAVES_IN_A_LIFETIME;
}
