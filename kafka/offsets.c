#include "kafka/offsets.h"

#include <inttypes.h>

#include "common/base/log.h"

#define ANOTHER_TOPIC                                                                                        \
    "so the topic was made anew or cut short, or is another cluster's; run once with --reread to read it "   \
    "from its start, or feed a new state to be rid of the records that it no longer has"

void kafka_offsets_format(const kafka_offsets *offsets, struct buffer *token)
{
    for (size_t i = 0; i < offsets->count; i++)
        buffer_format(token, "%s%" PRId64 ":%" PRId64 ":%" PRIx64, i ? " " : "", offsets->items[i].next,
                      offsets->items[i].last, offsets->items[i].digest);
}

bool kafka_offsets_parse(kafka_offsets *offsets, const char *token)
{
    offsets->count = 0;
    for (char *end; *token && *token != ';'; token = end) {
        struct kafka_place place = {.next = strtoll(token, &end, 10)};
        if (*end != ':')
            return false;
        place.last = strtoll(end + 1, &end, 10);
        if (*end != ':' || place.last < -1 || place.last >= place.next)
            return false;
        place.digest = strtoull(end + 1, &end, 16);
        array_push(offsets, place);
    }
    return true;
}

/* For a partition whose first message lies past the next that is owed. */
static int skip_gap(struct kafka_place *place, size_t partition, int64_t first, bool is_first_sight,
                    enum kafka_gaps gaps, struct error *error)
{
    if (gaps == KAFKA_NO_GAPS && is_first_sight)
        return error_set(
            error, STATUS_FAILED,
            "partition %zu starts at offset %" PRId64
            ", so the table's snapshot may have been deleted, as by retention; have the connector "
            "send a new snapshot, and run once with --accept-gaps to read what is there",
            partition, first);
    if (gaps != KAFKA_ANY_GAPS && !is_first_sight)
        return error_set(error, STATUS_FAILED,
                         "partition %zu: offsets %" PRId64 " to %" PRId64
                         " were deleted, as by retention, before they were read; run once with --accept-gaps "
                         "to read on after them, and send the lost rows again",
                         partition, place->next, first - 1);
    if (!is_first_sight)
        log_warning("partition %zu: offsets %" PRId64 " to %" PRId64 " were never read", partition,
                    place->next, first - 1);
    place->next = first;
    return 0;
}

int kafka_offsets_fit(kafka_offsets *offsets, const kafka_extents *extents, enum kafka_gaps gaps,
                      struct error *error)
{
    if (extents->count < offsets->count)
        return error_set(error, STATUS_FAILED,
                         "the state has read %zu partitions and there are %zu, " ANOTHER_TOPIC,
                         offsets->count, extents->count);
    bool is_first_sight = !offsets->count;
    while (offsets->count < extents->count)
        array_push(offsets, {0, -1, 0});
    for (size_t i = 0; i < extents->count; i++) {
        int64_t next = offsets->items[i].next;
        struct kafka_extent extent = extents->items[i];
        if (next > extent.end)
            return error_set(error, STATUS_FAILED,
                             "partition %zu ends at offset %" PRId64 " and the state has read up to %" PRId64
                             ", " ANOTHER_TOPIC,
                             i, extent.end, next);
        if (next < extent.first && skip_gap(&offsets->items[i], i, extent.first, is_first_sight, gaps, error))
            return -1;
    }
    return 0;
}

int64_t kafka_place_start(const struct kafka_place *place, struct kafka_extent extent)
{
    return place->last >= extent.first ? place->last : place->next;
}

/* Compaction may have taken the last message, but nothing can have put one between it and `next`. */
int kafka_place_verify(const struct kafka_place *place, int32_t partition, int64_t offset, uint64_t digest,
                       struct error *error)
{
    if (offset < place->last || (offset == place->last && digest == place->digest))
        return 0;
    return error_set(error, STATUS_FAILED,
                     "partition %" PRId32 ", offset %" PRId64
                     " is not what the state has read there, " ANOTHER_TOPIC,
                     partition, offset);
}

uint64_t kafka_offsets_lag(const kafka_offsets *offsets, const kafka_extents *extents)
{
    uint64_t lag = 0;
    for (size_t i = 0; i < extents->count; i++) {
        int64_t next = i < offsets->count ? offsets->items[i].next : extents->items[i].first;
        lag += extents->items[i].end > next ? (uint64_t)(extents->items[i].end - next) : 0;
    }
    return lag;
}
