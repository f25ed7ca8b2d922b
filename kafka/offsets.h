/* How far each partition of a topic has been read, and whether the topic can be read on from there.
 *
 * An offset alone does not tell a topic from a later one of the same name that has grown as long. So the last
 * message of each partition is remembered by a digest, and is fetched again whenever reading starts. */
#pragma once

#include <stdbool.h>

#include "common/containers/array.h"
#include "common/containers/buffer.h"

/* What a partition holds: the offsets from `first` up to, but without, `end`. */
struct kafka_extent {
    int64_t first, end;
};

typedef ARRAY(struct kafka_extent) kafka_extents; /* by partition */

struct kafka_place {
    int64_t next;    /* the first offset that has not been passed */
    int64_t last;    /* of the last message, or -1; the marks of transactions may lie between the two */
    uint64_t digest; /* of that message */
};

/* By partition. It is empty until the topic has been seen. */
typedef ARRAY(struct kafka_place) kafka_offsets;

/* The token is "NEXT:LAST:DIGEST" for each partition, with spaces between them. */
void kafka_offsets_format(const kafka_offsets *offsets, struct buffer *token);
/* Replaces the offsets. The token ends at any semicolon. False if the text is no token. */
bool kafka_offsets_parse(kafka_offsets *offsets, const char *token);

/* Which messages may have been deleted before they were read. */
enum kafka_gaps {
    KAFKA_NO_GAPS,
    KAFKA_GAP_AT_START, /* those from before the topic was first seen */
    KAFKA_ANY_GAPS,
};

/* Adds the partitions that are new. Fails if messages have gone unread, or if the topic is not the one that
 * was read. The extents must have been measured after the last message was passed. */
int kafka_offsets_fit(kafka_offsets *offsets, const kafka_extents *extents, enum kafka_gaps gaps,
                      struct error *error);

/* Where to fetch from, so that the last message comes again if the partition still has it. */
int64_t kafka_place_start(const struct kafka_place *place, struct kafka_extent extent);
/* For a message that comes again: fails unless it is the one that was read. */
int kafka_place_verify(const struct kafka_place *place, int32_t partition, int64_t offset, uint64_t digest,
                       struct error *error);

/* How many offsets lie ahead, over all partitions. */
uint64_t kafka_offsets_lag(const kafka_offsets *offsets, const kafka_extents *extents);
