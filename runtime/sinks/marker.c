#include "runtime/sinks/marker.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdbool.h>

#include "common/containers/hash.h"

void marker_write(struct buffer *marker, uint64_t from, const char *events, size_t size)
{
    marker->size = 0;
    buffer_format(marker, "{\"from\":%" PRIu64 ",\"to\":%" PRIu64 ",\"digest\":\"%016" PRIx64 "\"}", from,
                  from + size, hash_bytes(events, size));
}

size_t marker_covers(const char *marker, uint64_t position, const char *events, size_t size, uint64_t *end)
{
    json_t *json = json_loads(marker, 0, NULL);
    uint64_t from = (uint64_t)json_integer_value(json_object_get(json, "from"));
    *end = (uint64_t)json_integer_value(json_object_get(json, "to"));
    const char *digest = json_string_value(json_object_get(json, "digest"));
    bool is_ours = digest && position <= from && from < *end && *end - position <= size &&
                   strtoull(digest, NULL, 16) == hash_bytes(events + (from - position), *end - from);
    json_decref(json);
    return is_ours ? *end - position : 0;
}
