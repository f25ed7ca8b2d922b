/* A Redis Stream as an input. The supervisor reads its entries into a spool as lines of "ID {JSON}", and
 * acknowledges each once it is committed and on disk. The id of the last is committed too, so after a crash a
 * pending entry that only lacks its acknowledgement is not read again. */
#pragma once

#include "common/base/error.h"
#include "spout/sources/spool.h"

/* The strings must outlive the feed. */
struct stream_source {
    const char *url, *key, *group, *consumer;
    double patience; /* seconds to wait for a server that has gone away */
    const char *id_column;
    bool lends_ids; /* that column is to hold each entry's own id */
};

struct stream_feed;

struct stream_feed *stream_feed_open(const struct stream_source *source, struct spool *spool,
                                     struct error *error);
void stream_feed_close(struct stream_feed *feed);

/* Before the first pump: the id of the last entry that the state has. */
void stream_feed_resume(struct stream_feed *feed, const char *committed_id);

/* As input_pump and its companions. */
int stream_feed_descriptor(const struct stream_feed *feed);
bool stream_feed_has_backlog(const struct stream_feed *feed);
int stream_feed_pump(struct stream_feed *feed, struct error *error);

/* Acknowledges the entries that end at or before this offset of the spool. What cannot be acknowledged now
 * will be the next time. */
void stream_feed_acknowledge(struct stream_feed *feed, uint64_t offset);
