#include "kafka/producer.h"

#include "common/base/numbers.h"
#include "kafka/topics.h"

/* It is below the minute after which the broker aborts a transaction and shuts its producer out. */
#define TRANSACTION_MILLISECONDS 15000
#define ABORT_MILLISECONDS 1000

/* Takes over `failure`, which may be NULL. */
static int settle(struct kafka_producer *producer, rd_kafka_error_t *failure, struct error *error)
{
    if (!failure)
        return 0;
    rd_kafka_resp_err_t code = rd_kafka_error_code(failure);
    rd_kafka_error_destroy(failure);
    if (code != RD_KAFKA_RESP_ERR__FENCED)
        return kafka_client_fail(&producer->client, code, error);
    return error_set(
        error, STATUS_FAILED,
        "another producer has taken the transactional id %s, or a transaction ran out of time; if "
        "two topologies write to one topic, give each a kafka_transactional_id of its own",
        producer->destination.transactional_id);
}

static int require_topics(struct kafka_producer *producer, struct error *error)
{
    static const char *const plain[] = {NULL};
    /* Only full segments are compacted, and each start reads all the markers that are left. */
    static const char *const small[] = {"segment.bytes", "4194304", NULL};
    const struct kafka_destination *to = &producer->destination;
    struct kafka_client *client = &producer->client;
    return (to->ordered_topic && kafka_topic_require(client, to->ordered_topic, 1, false, plain, error)) ||
                   (to->keyed_topic && kafka_topic_require(client, to->keyed_topic, KAFKA_USUAL_PARTITIONS,
                                                           true, plain, error)) ||
                   kafka_topic_require(client, to->marker_topic, 1, true, small, error)
               ? -1
               : 0;
}

int kafka_producer_open(struct kafka_producer *producer, struct kafka_destination destination,
                        struct buffer *marker, struct error *error)
{
    *producer = (struct kafka_producer){.destination = destination};
    const char *const fixed[] = {"transactional.id", destination.transactional_id, NULL};
    if (kafka_client_open(&producer->client, RD_KAFKA_PRODUCER, destination.settings, fixed, error) ||
        require_topics(producer, error) ||
        settle(producer, rd_kafka_init_transactions(producer->client.handle, TRANSACTION_MILLISECONDS),
               error))
        return -1;
    if (kafka_topic_read_last(destination.settings, destination.marker_topic, destination.transactional_id,
                              marker, error))
        return error_wrap(error, "reading %s", destination.marker_topic);
    return 0;
}

void kafka_producer_close(struct kafka_producer *producer)
{
    /* Until it ends, a transaction holds up all who read its topics. */
    if (producer->is_in_transaction)
        rd_kafka_error_destroy(rd_kafka_abort_transaction(producer->client.handle, ABORT_MILLISECONDS));
    producer->is_in_transaction = false;
    kafka_client_close(&producer->client);
}

static int produce(struct kafka_producer *producer, const char *topic, int32_t partition, const char *key,
                   const char *value, size_t size, struct error *error)
{
    rd_kafka_t *handle = producer->client.handle;
    if (!producer->is_in_transaction && settle(producer, rd_kafka_begin_transaction(handle), error))
        return -1;
    producer->is_in_transaction = true;
    const rd_kafka_vu_t parts[] = {
        {RD_KAFKA_VTYPE_TOPIC, .u.cstr = topic},
        {RD_KAFKA_VTYPE_PARTITION, .u.i32 = partition},
        {RD_KAFKA_VTYPE_MSGFLAGS, .u.i = RD_KAFKA_MSG_F_COPY},
        {RD_KAFKA_VTYPE_KEY, .u.mem = {(void *)key, key ? strlen(key) : 0}},
        {RD_KAFKA_VTYPE_VALUE, .u.mem = {(void *)value, size}},
    };
    rd_kafka_error_t *failure = rd_kafka_produceva(handle, parts, COUNT_OF(parts));
    rd_kafka_resp_err_t code = failure ? rd_kafka_error_code(failure) : RD_KAFKA_RESP_ERR_NO_ERROR;
    if (code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {
        settle(producer, failure, error);
        return KAFKA_TOO_LARGE;
    }
    if (code != RD_KAFKA_RESP_ERR__STATE && code != RD_KAFKA_RESP_ERR__FATAL)
        return settle(producer, failure, error);
    /* An earlier message has failed the transaction, and only the commit says why. */
    rd_kafka_error_destroy(failure);
    return settle(producer, rd_kafka_commit_transaction(handle, 0), error)
               ? -1
               : kafka_client_fail(&producer->client, code, error);
}

int kafka_producer_append(struct kafka_producer *producer, const char *value, size_t size,
                          struct error *error)
{
    return produce(producer, producer->destination.ordered_topic, 0, NULL, value, size, error);
}

int kafka_producer_put(struct kafka_producer *producer, const char *key, const char *value, size_t size,
                       struct error *error)
{
    return produce(producer, producer->destination.keyed_topic, RD_KAFKA_PARTITION_UA, key, value, size,
                   error);
}

int kafka_producer_commit(struct kafka_producer *producer, const char *marker, struct error *error)
{
    const struct kafka_destination *to = &producer->destination;
    if (produce(producer, to->marker_topic, 0, to->transactional_id, marker, strlen(marker), error))
        return -1;
    rd_kafka_poll(producer->client.handle, 0);
    if (settle(producer, rd_kafka_commit_transaction(producer->client.handle, TRANSACTION_MILLISECONDS),
               error))
        return -1;
    producer->is_in_transaction = false;
    return 0;
}
