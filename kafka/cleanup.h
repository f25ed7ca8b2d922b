/* How the brokers clean a topic of old messages. */
#pragma once

#include "kafka/client.h"

struct kafka_cleanup {
    bool is_known;              /* false if this user may not ask */
    bool compacts, deletes;     /* by cleanup.policy, which may name both */
    int64_t tombstone_lifetime; /* delete.retention.ms */
};

/* Waits for some seconds at most. */
int kafka_cleanup_ask(struct kafka_client *client, const char *topic, struct kafka_cleanup *cleanup,
                      struct error *error);

/* For a cleanup that is not known. `risk` is what doppel therefore cannot tell. */
void kafka_cleanup_warn(const char *topic, const char *risk);
