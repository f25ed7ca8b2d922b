/* A scout asks about once a second which partitions a topic has, and where each begins and ends.
 *
 * librdkafka can only ask that and wait. So the scout has a thread and a client of its own, and a silent
 * cluster never keeps the spout from its other work, which the supervisor would take for a stall. */
#pragma once

#include "kafka/offsets.h"
#include "kafka/settings.h"

struct kafka_survey {
    double began_at;       /* by clock_seconds; 0 before the first survey */
    kafka_extents extents; /* none if there is no such topic; after a failure, the last that were known */
    struct error failure;  /* its status is STATUS_DONE if there was none */
    bool was_refused;      /* see kafka_client_was_refused */
};

struct kafka_scout;

/* It adds to the eventfd `bell` after each survey. The arguments must outlive it. NULL after an error. */
struct kafka_scout *kafka_scout_start(const struct kafka_settings *settings, const char *topic, int bell,
                                      struct error *error);
/* Waits for the survey under way, which takes some seconds if the cluster is silent. */
void kafka_scout_stop(struct kafka_scout *scout);

/* Replaces `*survey` and returns true, if there is a later one. */
bool kafka_scout_report(struct kafka_scout *scout, struct kafka_survey *survey);
