#include "kafka/cleanup.h"

#include <stdlib.h>

#include "common/base/log.h"

#define ANSWER_MILLISECONDS 5000

static void take_entry(const rd_kafka_ConfigEntry_t *entry, struct kafka_cleanup *cleanup)
{
    const char *name = rd_kafka_ConfigEntry_name(entry), *value = rd_kafka_ConfigEntry_value(entry);
    if (value && !strcmp(name, "cleanup.policy")) {
        cleanup->is_known = true;
        cleanup->compacts = strstr(value, "compact");
        cleanup->deletes = strstr(value, "delete");
    } else if (value && !strcmp(name, "delete.retention.ms")) {
        cleanup->tombstone_lifetime = strtoll(value, NULL, 10);
    }
}

static rd_kafka_resp_err_t take_answer(rd_kafka_event_t *answer, struct kafka_cleanup *cleanup)
{
    if (!answer || rd_kafka_event_error(answer))
        return answer ? rd_kafka_event_error(answer) : RD_KAFKA_RESP_ERR__TIMED_OUT;
    size_t count = 0;
    const rd_kafka_ConfigResource_t **topics =
        rd_kafka_DescribeConfigs_result_resources(rd_kafka_event_DescribeConfigs_result(answer), &count);
    if (!count || rd_kafka_ConfigResource_error(*topics))
        return count ? rd_kafka_ConfigResource_error(*topics) : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    const rd_kafka_ConfigEntry_t **entries = rd_kafka_ConfigResource_configs(*topics, &count);
    for (size_t i = 0; i < count; i++)
        take_entry(entries[i], cleanup);
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

int kafka_cleanup_ask(struct kafka_client *client, const char *topic, struct kafka_cleanup *cleanup,
                      struct error *error)
{
    *cleanup = (struct kafka_cleanup){0};
    rd_kafka_ConfigResource_t *resource = rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic);
    rd_kafka_queue_t *queue = rd_kafka_queue_new(client->handle);
    rd_kafka_DescribeConfigs(client->handle, &resource, 1, NULL, queue);
    rd_kafka_event_t *answer = rd_kafka_queue_poll(queue, ANSWER_MILLISECONDS);
    rd_kafka_resp_err_t code = take_answer(answer, cleanup);
    rd_kafka_event_destroy(answer);
    rd_kafka_queue_destroy(queue);
    rd_kafka_ConfigResource_destroy(resource);
    bool may_not_ask = code == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                       code == RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE;
    return code && !may_not_ask ? kafka_client_fail(client, code, error) : 0;
}

void kafka_cleanup_warn(const char *topic, const char *risk)
{
    log_warning("topic %s: the brokers do not show its settings, so doppel cannot tell %s; allow this user "
                "DescribeConfigs on it",
                topic, risk);
}
