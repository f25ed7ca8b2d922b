/* The `config` section of a topology. */
#pragma once

#include "common/base/log.h"
#include "common/base/option.h"
#include "common/base/ratio.h"

struct config {
    struct ratio threshold;
    char *out;
    bool raw_csv, no_examples, verbose;
    bool events;
    uint64_t event_stream;
    char *state, *redis;
    uint64_t batch_size, queue_bytes;
    uint64_t restarts;
    double redis_patience;
    char *metrics;
    enum log_format log_format;
    enum log_level log_level;
};

extern const struct option config_options[];

static inline bool config_wants_events(const struct config *config)
{
    return config->events || config->event_stream;
}

static inline bool config_keeps_state(const struct config *config)
{
    return config->state || config->redis;
}

/* Whether standard error may hold more than log lines: the progress line and the summary. */
static inline bool config_logs_for_people(const struct config *config)
{
    return config->log_format == LOG_PLAIN && config->log_level == LOG_LEVEL_INFO;
}
