/* A Redis Stream as an input. The supervisor reads its entries into a spool as JSON Lines, and acknowledges
 * each once it is committed and on disk. Entries that were read but not acknowledged come again after a
 * crash, and are then known by their ids. */
#pragma once

#include "common/error.h"
#include "spout/spool.h"

/* The strings must outlive the feed. */
struct stream_source {
    const char *url, *key, *group, *consumer;
    double patience;             /* seconds to wait for a server that has gone away */
    const char *entry_id_column; /* a column to fill with each entry's id, or NULL */
};

struct stream_feed;

struct stream_feed *stream_feed_open(const struct stream_source *source, struct spool *spool,
                                     struct error *error);
void stream_feed_close(struct stream_feed *feed);

/* As input_pump and its companions. */
int stream_feed_descriptor(const struct stream_feed *feed);
bool stream_feed_has_backlog(const struct stream_feed *feed);
int stream_feed_pump(struct stream_feed *feed, struct error *error);

/* Acknowledges the entries that end at or before this offset of the spool. What cannot be acknowledged now
 * will be the next time. */
void stream_feed_acknowledge(struct stream_feed *feed, uint64_t offset);
