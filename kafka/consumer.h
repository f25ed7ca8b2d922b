/* Reads all the partitions of one topic from given offsets, and never waits.
 *
 * It joins no consumer group: a group would share the partitions out, and its offsets cannot be committed
 * together with the results. The group is only told how far the reading has come. */
#pragma once

#include "kafka/offsets.h"
#include "kafka/settings.h"

struct kafka_reading {
    const struct kafka_settings *settings;
    const char *topic, *group;
    bool until_end; /* end where the partitions ended when the reading began */
    enum kafka_gaps gaps;
    bool needs_tombstones; /* so it fails if compaction may have dropped some unread, unless `gaps` allows any
                            */
    int64_t caught_up_at;  /* from kafka_consumer_caught_up_at, or 0 */
};

/* A part that the message lacks is NULL. */
struct kafka_message {
    int32_t partition;
    int64_t offset;
    const char *key, *value;
    size_t key_size, value_size;
    size_t partition_count; /* of its topic */
};

enum kafka_result {
    KAFKA_FAILED = -1,
    KAFKA_MESSAGE,
    KAFKA_MOVED, /* the offsets have changed with no message, as past the end of a transaction */
    KAFKA_WAIT,
    KAFKA_END,
};

struct kafka_consumer;

/* `token` is from kafka_consumer_position, or empty for a topic that has not been read. What `reading` points
 * to must outlive the consumer. NULL after an error. */
struct kafka_consumer *kafka_consumer_open(struct kafka_reading reading, const char *token,
                                           struct error *error);
/* Gives the group a moment to take the last offsets. If the cluster is silent it leaves the consumer's
 * threads running, so call it only as the process ends. */
void kafka_consumer_close(struct kafka_consumer *consumer);

/* Gives the same message until kafka_consumer_advance. While the cluster is away it says KAFKA_WAIT. */
enum kafka_result kafka_consumer_poll(struct kafka_consumer *consumer, struct kafka_message *message,
                                      struct error *error);
/* A header of the message that was last given, or NULL. It lives as long as the message. */
const char *kafka_consumer_header(const struct kafka_consumer *consumer, const char *name, size_t *size);
void kafka_consumer_advance(struct kafka_consumer *consumer);
/* After KAFKA_WAIT: readable when it is worth polling again. */
int kafka_consumer_descriptor(const struct kafka_consumer *consumer);

void kafka_consumer_position(const struct kafka_consumer *consumer, struct buffer *token);
/* To be committed with the position: see tombstones.h. */
int64_t kafka_consumer_caught_up_at(struct kafka_consumer *consumer);
/* How many offsets lie ahead. While the cluster is away, the last figure stands. */
uint64_t kafka_consumer_lag(struct kafka_consumer *consumer);
/* The group is to be told of this position. That is done within kafka_consumer_lag, and on closing. */
void kafka_consumer_acknowledge(struct kafka_consumer *consumer, const char *token);
