/* Entries of an option table, for the commands that can read from Kafka and write to it. */
#pragma once

#include "cli/topology_flags.h"

// clang-format off
#define KAFKA_SINK_FLAGS \
    SETTING_FLAG("kafka", "kafka_brokers", "HOST:PORT,...", "the Kafka brokers that have the topics"), \
    SETTING_FLAG("events_topic", "kafka_events_topic", "TOPIC", "send each event there, exactly once"), \
    SETTING_FLAG("clusters_topic", "kafka_clusters_topic", "TOPIC", "keep each id's cluster there, compacted")

#define KAFKA_FLAGS \
    KAFKA_SINK_FLAGS, \
    SETTING_FLAG("topic", "spout.topic", "TOPIC", "read its messages, after any INPUT; it needs --columns"), \
    SWITCH_FLAG("debezium", "spout.debezium", "they are Debezium's change events"), \
    SWITCH_FLAG("until_end", "spout.until_end", "read those that are there now, and wait for no more"), \
    SWITCH_FLAG("accept_gaps", "spout.accept_gaps", "read on even where rows or deletions may have been missed")
// clang-format on
