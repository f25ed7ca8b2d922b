#include "kafka/topics.h"

#include <poll.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "kafka/cleanup.h"

#define ANSWER_MILLISECONDS 5000
#define NEW_TOPIC_POLL_MILLISECONDS 50
#define USUAL_REPLICAS (-1)

static int explain_creation(struct kafka_client *client, const char *topic, rd_kafka_event_t *answer,
                            struct error *error)
{
    if (!answer || rd_kafka_event_error(answer))
        return kafka_client_fail(client, answer ? rd_kafka_event_error(answer) : RD_KAFKA_RESP_ERR__TIMED_OUT,
                                 error);
    const rd_kafka_topic_result_t *result =
        *rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(answer), &(size_t){0});
    rd_kafka_resp_err_t code = rd_kafka_topic_result_error(result);
    if (!code)
        log_info("made the topic %s", topic);
    if (!code || code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
        return 0;
    kafka_client_fail(client, code, error);
    return error_wrap(error, "cannot make the topic %s, so make it yourself", topic);
}

static int create(struct kafka_client *client, const char *topic, int partitions, bool is_compacted,
                  const char *const *settings, struct error *error)
{
    char complaint[256];
    rd_kafka_NewTopic_t *wanted =
        rd_kafka_NewTopic_new(topic, partitions, USUAL_REPLICAS, complaint, sizeof complaint);
    if (!wanted)
        return error_set(error, STATUS_FAILED, "cannot make the topic %s: %s", topic, complaint);
    if (is_compacted)
        rd_kafka_NewTopic_set_config(wanted, "cleanup.policy", "compact");
    for (; *settings; settings += 2)
        rd_kafka_NewTopic_set_config(wanted, settings[0], settings[1]);
    rd_kafka_queue_t *queue = rd_kafka_queue_new(client->handle);
    rd_kafka_CreateTopics(client->handle, &wanted, 1, NULL, queue);
    rd_kafka_event_t *answer = rd_kafka_queue_poll(queue, ANSWER_MILLISECONDS);
    int result = explain_creation(client, topic, answer, error);
    rd_kafka_event_destroy(answer);
    rd_kafka_queue_destroy(queue);
    rd_kafka_NewTopic_destroy(wanted);
    return result;
}

static int require_compaction(struct kafka_client *client, const char *topic, struct error *error)
{
    struct kafka_cleanup cleanup;
    if (kafka_cleanup_ask(client, topic, &cleanup, error))
        return -1;
    if (!cleanup.is_known)
        kafka_cleanup_warn(topic, "whether it is compacted");
    else if (!cleanup.compacts || cleanup.deletes)
        return error_set(
            error, STATUS_USAGE,
            "%s must be compacted, or retention would delete messages that are still current; set "
            "its cleanup.policy to compact alone, or name a topic for doppel to make",
            topic);
    return 0;
}

int kafka_topic_require(struct kafka_client *client, const char *topic, int partitions, bool is_compacted,
                        const char *const *settings, struct error *error)
{
    size_t count = 0;
    if (kafka_client_count_partitions(client, topic, ANSWER_MILLISECONDS, &count, error) ||
        (!count && create(client, topic, partitions, is_compacted, settings, error)))
        return -1;
    if (count && is_compacted)
        return require_compaction(client, topic, error);
    /* The brokers hear of a new topic a moment after the controller has made it. */
    for (double until = clock_seconds() + ANSWER_MILLISECONDS / 1000.0; !count;) {
        poll(NULL, 0, NEW_TOPIC_POLL_MILLISECONDS);
        if (clock_seconds() > until)
            return kafka_client_fail(client, RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART, error);
        if (kafka_client_count_partitions(client, topic, ANSWER_MILLISECONDS, &count, error))
            return -1;
    }
    return 0;
}

/* A consumer of committed messages sees the partition end at the first transaction that is still open, and
 * what it looks for may lie beyond. So it reads up to `end`, which counts those transactions too. */
static int read_up_to(struct kafka_client *client, int64_t end, const char *key, struct buffer *value,
                      struct error *error)
{
    for (int64_t next = 0; next < end;) {
        rd_kafka_message_t *message = rd_kafka_consumer_poll(client->handle, ANSWER_MILLISECONDS);
        if (!message)
            return error_set(error, STATUS_RETRY,
                             "Kafka at %s: no answer, or a transaction is still open there", client->brokers);
        rd_kafka_resp_err_t code = message->err;
        bool is_end = code == RD_KAFKA_RESP_ERR__PARTITION_EOF;
        if (!code || is_end)
            next = message->offset + !is_end;
        if (!code && message->key_len == strlen(key) && !memcmp(message->key, key, message->key_len)) {
            value->size = 0;
            buffer_append(value, message->payload, message->len);
        }
        rd_kafka_message_destroy(message);
        if (code && !is_end && code != RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED)
            return kafka_client_fail(client, code, error);
    }
    return 0;
}

static int find_end(const struct kafka_settings *settings, const char *topic, int64_t *end,
                    struct error *error)
{
    struct kafka_client client;
    int result = kafka_client_open(&client, RD_KAFKA_CONSUMER, settings,
                                   (const char *const[]){"isolation.level", "read_uncommitted", NULL}, error);
    int64_t first = 0;
    rd_kafka_resp_err_t code;
    if (!result &&
        (code = rd_kafka_query_watermark_offsets(client.handle, topic, 0, &first, end, ANSWER_MILLISECONDS)))
        result = kafka_client_fail(&client, code, error);
    *end = first == *end ? 0 : *end;
    kafka_client_close(&client);
    return result;
}

int kafka_topic_read_last(const struct kafka_settings *settings, const char *topic, const char *key,
                          struct buffer *value, struct error *error)
{
    int64_t end = 0;
    value->size = 0;
    if (find_end(settings, topic, &end, error))
        return -1;
    if (!end)
        return 0;
    /* librdkafka assigns partitions only to a consumer with a group, which this one never joins. */
    struct kafka_client client;
    int result = kafka_client_open(&client, RD_KAFKA_CONSUMER, settings,
                                   (const char *const[]){"group.id", key, NULL}, error);
    if (!result) {
        rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(1);
        rd_kafka_topic_partition_list_add(list, topic, 0)->offset = RD_KAFKA_OFFSET_BEGINNING;
        rd_kafka_resp_err_t code = rd_kafka_assign(client.handle, list);
        rd_kafka_topic_partition_list_destroy(list);
        result = code ? kafka_client_fail(&client, code, error) : read_up_to(&client, end, key, value, error);
    }
    kafka_client_close(&client);
    return result;
}
