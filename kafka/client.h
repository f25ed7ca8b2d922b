/* One of librdkafka's clients. It has threads, which a fork would not copy, so only a worker may open one,
 * and never the supervisor. */
#pragma once

#include <librdkafka/rdkafka.h>

#include "kafka/settings.h"

/* A client belongs to one thread, and must stay at its address. */
struct kafka_client {
    rd_kafka_t *handle;
    const char *brokers;
    bool has_answered; /* the cluster has, to kafka_client_count_partitions */
    /* The latest trouble with a connection. It says more than the timeout that a request then ends in. */
    rd_kafka_resp_err_t trouble;
    char trouble_text[512];
};

/* `fixed` has the names and values of further properties in turn, and ends with NULL. A consumer reads only
 * what is committed, and from the offsets that it is assigned. Close the client even after a failure. */
int kafka_client_open(struct kafka_client *client, rd_kafka_type_t type,
                      const struct kafka_settings *settings, const char *const *fixed, struct error *error);
/* Drops what has not been sent. */
void kafka_client_close(struct kafka_client *client);

/* Explains a request that ended in `code`, and returns -1. The status is STATUS_RETRY unless waiting cannot
 * help. */
int kafka_client_fail(struct kafka_client *client, rd_kafka_resp_err_t code, struct error *error);

/* Whether the last failure came of a wrong login or certificate. A broker that dies in the middle of a
 * handshake looks the same, so this means most for a cluster that has never answered. */
bool kafka_client_was_refused(const struct kafka_client *client);

/* Sets `*count` to 0 if there is no such topic. */
int kafka_client_count_partitions(struct kafka_client *client, const char *topic, int milliseconds,
                                  size_t *count, struct error *error);
