/* A marker says which stretch of the events' text (see common/sink.h) a destination has taken last:
 * {"from":1200,"to":1500,"digest":"9f3c..."}. The digest keeps a marker that another state has left, or a
 * later copy of this one, from passing for ours. */
#pragma once

#include "common/containers/buffer.h"

/* Replaces `marker` with that for the `size` bytes of `events` at the position `from`. */
void marker_write(struct buffer *marker, uint64_t from, const char *events, size_t size);

/* How many bytes of `events`, which are those from `position` on, the marker shows to have arrived. `*end`
 * gets the position that it claims, or 0. */
size_t marker_covers(const char *marker, uint64_t position, const char *events, size_t size, uint64_t *end);
