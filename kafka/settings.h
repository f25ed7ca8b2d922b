/* How to reach a Kafka cluster: what the source and the sink have in common. */
#pragma once

#include "common/base/error.h"
#include "common/text/text.h"

/* DOPPEL_KAFKA_SASL_PASSWORD gives the property sasl.password, and so on for any other. */
#define KAFKA_VARIABLE_PREFIX "DOPPEL_KAFKA_"
#define KAFKA_BROKERS_VARIABLE KAFKA_VARIABLE_PREFIX "BOOTSTRAP_SERVERS"

struct kafka_settings {
    char *brokers;               /* "HOST:PORT,...", or NULL */
    struct text_list properties; /* librdkafka's: names and values in turn. They override the environment's */
    double patience;             /* seconds to wait for a cluster that has gone away */
};

/* The settings' brokers, or else the environment's; NULL if neither has any. */
const char *kafka_brokers(const struct kafka_settings *settings);

/* For an option's `check`. */
int kafka_check_brokers(const char *brokers, struct error *error);
int kafka_check_topic(const char *name, struct error *error);

/* Refuses properties that librdkafka lacks, or that doppel must set itself, and warns of variables that name
 * none. It starts no thread and makes no
 * connection, so the supervisor may call it. The message never holds a property's value. */
int kafka_check_properties(const struct kafka_settings *settings, struct error *error);

/* For client.c: a configuration with doppel's defaults, and over them the user's properties. NULL after an
 * error. */
struct rd_kafka_conf_s *kafka_configure(const struct kafka_settings *settings, struct error *error);
