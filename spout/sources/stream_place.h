/* How far a Redis Stream has been read, and whether it is still the same stream.
 *
 * Ids alone cannot tell, since a producer that chooses its own may use them again in a new stream of that
 * name. Two things can: the first entry, and the consumer group, which is deleted with its stream. */
#pragma once

#include "redis/stream.h"

/* The place after the last entry that was passed. */
struct stream_place {
    char id[STREAM_ID_SIZE];
    char server[STREAM_ID_SIZE]; /* the process that gave that entry */
    uint64_t count;              /* how many entries the stream has had up to here */
    bool is_counted;
    char first_id[STREAM_ID_SIZE]; /* of the stream when it last had any entries, or "" */
    uint64_t first_digest;
    bool lacks_group; /* its server was too full to make one */
};

/* The token is "ID SERVER COUNT FIRST_ID FIRST_DIGEST LACKS_GROUP", with - for what is not known. Its end may
 * be missing. An empty one is the stream's start. */
struct stream_place stream_place_read(const char *token);
void stream_place_write(const struct stream_place *place, struct buffer *token);

enum stream_fate {
    STREAM_IS_THE_SAME,
    STREAM_IS_OLDER, /* its server has restarted or taken over with older data, and it ends before the place
                      */
    STREAM_IS_NEW,
};

/* `server` has just given `received` entries after the place, and then `extent`. */
enum stream_fate stream_place_judge(const struct stream_place *place, const char *server,
                                    const struct stream_extent *extent, size_t received, bool has_lost_group);

/* Whether the stream has had fewer entries than were passed and received. */
bool stream_place_is_overcounted(const struct stream_place *place, const struct stream_extent *extent,
                                 size_t received);
