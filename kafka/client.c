#include "kafka/client.h"

#include <stdio.h>
#include <syslog.h>

#include "common/base/log.h"
#include "common/base/numbers.h"

static const char *const consumer_properties[] = {
    "enable.auto.commit",
    "false",
    "enable.auto.offset.store",
    "false",
    "enable.partition.eof",
    "true",
    "auto.offset.reset",
    "error",
    NULL,
};

#define FIRST_WITH_RIGHT_SCRAM 0x02060100 /* 2.6.1 */
#define ALLOW "allow it to this user"
#define ENLARGE "raise the topic's max.message.bytes, and the property message.max.bytes"
#define UNREADABLE "librdkafka cannot unpack a message there"

/* What fails again however long one waits. */
static const struct {
    rd_kafka_resp_err_t code;
    const char *advice;
} lasting[] = {
    {RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED, ALLOW},
    {RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED, ALLOW},
    {RD_KAFKA_RESP_ERR_TRANSACTIONAL_ID_AUTHORIZATION_FAILED, ALLOW ", or set kafka_transactional_id"},
    {RD_KAFKA_RESP_ERR_TOPIC_EXCEPTION, "name another"},
    {RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE, ENLARGE},
    {RD_KAFKA_RESP_ERR_RECORD_LIST_TOO_LARGE, "lower the property batch.size"},
    {RD_KAFKA_RESP_ERR_INVALID_RECORD, "events have no key, so their topic must not be compacted"},
    {RD_KAFKA_RESP_ERR_INVALID_TRANSACTION_TIMEOUT, "lower the property transaction.timeout.ms"},
    {RD_KAFKA_RESP_ERR_POLICY_VIOLATION, "the brokers' log says which"},
    {RD_KAFKA_RESP_ERR__UNSUPPORTED_FEATURE, "the brokers are too old"},
    {RD_KAFKA_RESP_ERR__BAD_COMPRESSION, UNREADABLE},
    {RD_KAFKA_RESP_ERR__BAD_MSG, UNREADABLE},
    {RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED, UNREADABLE},
    {RD_KAFKA_RESP_ERR__QUEUE_FULL, "leave the properties queue.buffering.max.* at their defaults"},
};

/* librdkafka logs each failed attempt to connect. Only what the property `debug` asks for is passed on. */
static void log_line(const rd_kafka_t *handle, int level, const char *facility, const char *text)
{
    (void)handle;
    if (level == LOG_DEBUG)
        log_info("librdkafka %s: %s", facility, text);
}

static void note_trouble(rd_kafka_t *handle, int code, const char *text, void *untyped)
{
    (void)handle;
    struct kafka_client *client = untyped;
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
        return;
    client->trouble = code;
    snprintf(client->trouble_text, sizeof client->trouble_text, "%s", text);
    if (code == RD_KAFKA_RESP_ERR__AUTHENTICATION &&
        strstr(text, "invalid credentials with SASL mechanism SCRAM") &&
        rd_kafka_version() < FIRST_WITH_RIGHT_SCRAM)
        snprintf(client->trouble_text, sizeof client->trouble_text,
                 "the SCRAM login was refused as \"invalid credentials\". Kafka 4 says so even of the right "
                 "password, since librdkafka before 2.6.1 sends a faulty nonce, and this is %s. Use a later "
                 "librdkafka, or PLAIN over TLS",
                 rd_kafka_version_str());
}

static int set_all(rd_kafka_conf_t *conf, const char *const *properties, struct error *error)
{
    char complaint[256];
    for (; *properties; properties += 2)
        if (rd_kafka_conf_set(conf, properties[0], properties[1], complaint, sizeof complaint))
            return error_set(error, STATUS_USAGE, "librdkafka: %s", complaint);
    return 0;
}

int kafka_client_open(struct kafka_client *client, rd_kafka_type_t type,
                      const struct kafka_settings *settings, const char *const *fixed, struct error *error)
{
    *client = (struct kafka_client){.brokers = kafka_brokers(settings)};
    rd_kafka_conf_t *conf = kafka_configure(settings, error);
    if (!conf)
        return -1;
    rd_kafka_conf_set_log_cb(conf, log_line);
    rd_kafka_conf_set_error_cb(conf, note_trouble);
    rd_kafka_conf_set_opaque(conf, client);
    const char *const common[] = {"bootstrap.servers",
                                  client->brokers,
                                  "allow.auto.create.topics",
                                  "false",
                                  "isolation.level",
                                  "read_committed",
                                  NULL};
    char complaint[512];
    if (!set_all(conf, common, error) && !set_all(conf, fixed, error) &&
        (type == RD_KAFKA_PRODUCER || !set_all(conf, consumer_properties, error)) &&
        !(client->handle = rd_kafka_new(type, conf, complaint, sizeof complaint)))
        error_format(error, STATUS_USAGE, "librdkafka cannot work with these properties: %s", complaint);
    if (client->handle)
        return 0;
    rd_kafka_conf_destroy(conf);
    return -1;
}

void kafka_client_close(struct kafka_client *client)
{
    if (client->handle)
        rd_kafka_destroy_flags(client->handle, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    client->handle = NULL;
}

int kafka_client_fail(struct kafka_client *client, rd_kafka_resp_err_t code, struct error *error)
{
    rd_kafka_poll(client->handle, 0);
    bool is_silence = code == RD_KAFKA_RESP_ERR__TRANSPORT || code == RD_KAFKA_RESP_ERR__TIMED_OUT ||
                      code == RD_KAFKA_RESP_ERR__TIMED_OUT_QUEUE;
    if (!is_silence)
        client->trouble = RD_KAFKA_RESP_ERR_NO_ERROR;
    for (size_t i = 0; i < COUNT_OF(lasting); i++)
        if (code == lasting[i].code)
            return error_set(error, STATUS_FAILED, "Kafka at %s: %s; %s", client->brokers,
                             rd_kafka_err2str(code), lasting[i].advice);
    const char *cause = is_silence ? "no answer" : rd_kafka_err2str(code);
    return error_set(error, STATUS_RETRY, "Kafka at %s: %s", client->brokers,
                     client->trouble ? client->trouble_text : cause);
}

bool kafka_client_was_refused(const struct kafka_client *client)
{
    return client->trouble == RD_KAFKA_RESP_ERR__AUTHENTICATION || client->trouble == RD_KAFKA_RESP_ERR__SSL;
}

int kafka_client_count_partitions(struct kafka_client *client, const char *topic, int milliseconds,
                                  size_t *count, struct error *error)
{
    rd_kafka_topic_t *named = rd_kafka_topic_new(client->handle, topic, NULL);
    const struct rd_kafka_metadata *metadata = NULL;
    rd_kafka_resp_err_t code =
        named ? rd_kafka_metadata(client->handle, 0, named, &metadata, milliseconds) : rd_kafka_last_error();
    if (named)
        rd_kafka_topic_destroy(named);
    if (code || !metadata)
        return kafka_client_fail(client, code, error);
    client->has_answered = true;
    code = metadata->topic_cnt ? metadata->topics->err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
    *count = code ? 0 : (size_t)metadata->topics->partition_cnt;
    rd_kafka_metadata_destroy(metadata);
    rd_kafka_poll(client->handle, 0);
    client->trouble = RD_KAFKA_RESP_ERR_NO_ERROR;
    return code && code != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ? kafka_client_fail(client, code, error)
                                                                   : 0;
}
