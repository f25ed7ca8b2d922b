/* What a producer needs of its topics before it writes. */
#pragma once

#include "kafka/client.h"

#define KAFKA_USUAL_PARTITIONS (-1) /* as many as the brokers give a topic by default */

/* Makes the topic unless it is there. `settings` has names and values in turn, and ends with NULL. With
 * `is_compacted` it is made so, and one that is there must keep each key's last message for good. */
int kafka_topic_require(struct kafka_client *client, const char *topic, int partitions, bool is_compacted,
                        const char *const *settings, struct error *error);

/* Replaces `value` with that of the last committed message with this key in the topic's first partition. It
 * waits for all the transactions that are open there to end. */
int kafka_topic_read_last(const struct kafka_settings *settings, const char *topic, const char *key,
                          struct buffer *value, struct error *error);
