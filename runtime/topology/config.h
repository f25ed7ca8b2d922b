/* The `config` section of a topology. */
#pragma once

#include "common/base/log.h"
#include "common/base/ratio.h"
#include "common/sink.h"
#include "matching/merge/rules.h"
#include "runtime/sinks/kafka.h"

#define CONFIG_MOST_OPTIONS 64
#define CONFIG_MOST_SINKS 8

struct config {
    struct ratio threshold;
    char *out;
    bool raw_csv, no_examples, verbose;
    bool only_changed, related;
    uint64_t near_misses;
    struct merge_settings merge;
    char *state, *redis, *redis_password;
    uint64_t shards, threads, batch_size, queue_bytes;
    uint64_t restarts, compact_after, snapshot_from;
    double redis_patience, stall_after, erase_within;
    char *metrics;
    enum log_format log_format;
    enum log_level log_level;
    struct sink_settings {
        max_align_t room[8];
    } sinks[CONFIG_MOST_SINKS]; /* in the order of the catalogue */
};

/* With those of the sinks, which are added as the program starts. */
extern struct option config_options[CONFIG_MOST_OPTIONS];

/* Whether that sink is on; for NULL, whether any is. */
bool config_feeds(const struct config *config, const struct sink_type *sink);

const struct kafka_sink_settings *config_kafka(const struct config *config);

static inline bool config_keeps_state(const struct config *config)
{
    return config->state || config->redis;
}

/* Whether standard error may hold more than log lines: the progress line and the summary. */
static inline bool config_logs_for_people(const struct config *config)
{
    return config->log_format == LOG_PLAIN && config->log_level == LOG_LEVEL_INFO;
}

/* Whether something may be stored already where the state is kept. */
bool config_may_have_state(const struct config *config);
