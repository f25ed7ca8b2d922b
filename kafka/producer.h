/* Writes to Kafka in transactions, each of which ends with a marker of how far the writer has come.
 *
 * The markers go to a compacted topic, under the transactional id. A marker is visible exactly if its
 * transaction's messages are, so whoever takes up that id next can tell what has arrived. Opening a producer
 * aborts what an earlier one of that id has left unfinished, and shuts that one out. */
#pragma once

#include "kafka/client.h"

struct kafka_destination {
    const struct kafka_settings *settings;
    const char *transactional_id, *marker_topic;
    const char *ordered_topic; /* or NULL; only its first partition is used, so that there is one order */
    const char *keyed_topic;   /* or NULL; compacted */
};

/* After any failure, close it and open it again: the marker then tells whether the transaction went through.
 * Each call waits for some seconds at most. */
struct kafka_producer {
    struct kafka_destination destination;
    struct kafka_client client; /* its handle is NULL while the producer is closed */
    bool is_in_transaction;
};

/* Makes the topics that are missing, and replaces `marker` with the last one, or with nothing. */
int kafka_producer_open(struct kafka_producer *producer, struct kafka_destination destination,
                        struct buffer *marker, struct error *error);
void kafka_producer_close(struct kafka_producer *producer);

#define KAFKA_TOO_LARGE 1

/* These add a message to the transaction, and begin one if need be. A NULL value makes a tombstone. For a
 * message past the property message.max.bytes they return KAFKA_TOO_LARGE, and the transaction may go on. */
int kafka_producer_append(struct kafka_producer *producer, const char *value, size_t size,
                          struct error *error);
int kafka_producer_put(struct kafka_producer *producer, const char *key, const char *value, size_t size,
                       struct error *error);
int kafka_producer_commit(struct kafka_producer *producer, const char *marker, struct error *error);
