#include "spout/sources/stream_place.h"

#include <inttypes.h>
#include <stdio.h>

#define UNKNOWN "-"

struct stream_place stream_place_read(const char *token)
{
    struct stream_place place = {.id = STREAM_START};
    char count[24] = "", digest[24] = "", lacks_group[2] = "";
    sscanf(token, "%47s %47s %23s %47s %23s %1s", place.id, place.server, count, place.first_id, digest,
           lacks_group);
    place.is_counted = text_to_u64(count, &place.count);
    if (!strcmp(place.first_id, UNKNOWN) || !text_to_u64(digest, &place.first_digest))
        *place.first_id = '\0';
    place.lacks_group = *lacks_group == '1';
    return place;
}

void stream_place_write(const struct stream_place *place, struct buffer *token)
{
    buffer_append_text(token, place->id);
    if (!*place->server)
        return;
    buffer_format(token, " %s ", place->server);
    if (place->is_counted)
        buffer_append_number(token, place->count);
    else
        buffer_append_text(token, UNKNOWN);
    buffer_format(token, " %s %" PRIu64 " %d", *place->first_id ? place->first_id : UNKNOWN,
                  place->first_digest, place->lacks_group);
}

bool stream_place_is_overcounted(const struct stream_place *place, const struct stream_extent *extent,
                                 size_t received)
{
    return place->is_counted && extent->counts_added && extent->added < place->count + received;
}

enum stream_fate stream_place_judge(const struct stream_place *place, const char *server,
                                    const struct stream_extent *extent, size_t received, bool has_lost_group)
{
    if (!strcmp(place->id, STREAM_START))
        return STREAM_IS_THE_SAME;
    bool ends_early = !received && stream_id_is_after(place->id, extent->last_id);
    bool has_first_id = *place->first_id && !strcmp(place->first_id, extent->first_id);
    if (has_first_id && place->first_digest != extent->first_digest)
        return STREAM_IS_NEW;
    /* One server process never goes back, and trimming only raises the first id. */
    if (!strcmp(place->server, server)) {
        bool starts_early = *extent->first_id && stream_id_is_after(place->first_id, extent->first_id);
        return ends_early || starts_early || has_lost_group ||
                       stream_place_is_overcounted(place, extent, received)
                   ? STREAM_IS_NEW
                   : STREAM_IS_THE_SAME;
    }
    /* A snapshot from before the group was made lacks that too, but starts with the same entry. */
    if (has_lost_group && !(has_first_id && ends_early))
        return STREAM_IS_NEW;
    return ends_early ? STREAM_IS_OLDER : STREAM_IS_THE_SAME;
}
