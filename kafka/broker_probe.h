/* A probe asks about once a second which partitions a topic has, and where each begins and ends.
 * Now and then it also asks how the topic is cleaned.
 *
 * librdkafka can only ask that and wait. So the probe has a thread and a client of its own, and a silent
 * cluster never keeps the spout from its other work, which the supervisor would take for a stall. */
#pragma once

#include "kafka/cleanup.h"
#include "kafka/offsets.h"

struct broker_probe_result {
    double began_at;  /* by clock_seconds; 0 before the first survey */
    int64_t began_on; /* the same moment, in milliseconds since 1970 */
    struct kafka_cleanup cleanup;
    kafka_extents extents; /* none if there is no such topic; after a failure, the last that were known */
    struct error failure;  /* its status is STATUS_DONE if there was none */
    bool was_refused;      /* see kafka_client_was_refused */
};

struct broker_probe;

/* It adds to the eventfd `wakeup_fd` after each survey. The arguments must outlive it. NULL after an error.
 */
struct broker_probe *broker_probe_start(const struct kafka_settings *settings, const char *topic,
                                        int wakeup_fd, struct error *error);
/* Waits for the survey under way, which takes some seconds if the cluster is silent. */
void broker_probe_stop(struct broker_probe *probe);

/* Replaces `*survey` and returns true, if there is a later one. */
bool broker_probe_take_result(struct broker_probe *probe, struct broker_probe_result *survey);
