/* Shows a consumer's progress in its group, for lag monitors. Nothing reads it back, so a failure is only
 * worth a warning. */
#pragma once

#include "kafka/client.h"
#include "kafka/offsets.h"

/* Set the first three members, and leave the rest zeroed. */
struct kafka_group {
    struct kafka_client *client; /* which has the group's id */
    const char *name, *topic;
    kafka_offsets offsets; /* to show */
    bool is_owed;          /* they have not been sent */
    bool is_awaited, has_warned;
    rd_kafka_queue_t *answers;
};

/* Takes the answer to the last commit, and sends the next if one is owed. It does not wait. */
void kafka_group_tend(struct kafka_group *group);
/* Waits up to `seconds` for the group to have the offsets. False if a commit is still unanswered. */
bool kafka_group_finish(struct kafka_group *group, double seconds);
/* Before the client is closed. */
void kafka_group_free(struct kafka_group *group);
