/* The settings of the Kafka sink, which are keys of `config`. Its cluster is the Kafka spout's too. */
#pragma once

#include "kafka/settings.h"

struct kafka_sink_settings {
    struct kafka_settings cluster;
    char *events_topic, *clusters_topic;
    char *progress_topic, *transactional_id;
};

static inline bool kafka_sink_keeps_clusters(const struct kafka_sink_settings *settings)
{
    return settings->clusters_topic && *settings->clusters_topic;
}

/* For a command that feeds or rebuilds. Any other may lack brokers, and then leaves its events in the outbox.
 * `read_topic` is the spout's, or NULL. */
int kafka_sink_check(const struct kafka_sink_settings *settings, const char *read_topic, bool has_clusters,
                     struct error *error);

/* Refuses settings that differ from the `stored` ones in such a way that a topic would miss something: the
 * events that wait for it, or the stored records. `lacks_records` says that there are some, and that this
 * command will not announce them again. */
int kafka_sink_check_change(const struct kafka_sink_settings *settings,
                            const struct kafka_sink_settings *stored, bool events_wait, bool lacks_records,
                            struct error *error);
