/* The consumer is either fetching or halted. Whatever casts doubt on its offsets halts it: an outage, an
 * offset that the broker lacks, a change in the partitions, a long time without a poll. It starts again from
 * the next survey, which is checked against the offsets as at the first start. */
#include "kafka/consumer.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/containers/hash.h"
#include "kafka/broker_probe.h"
#include "kafka/group.h"
#include "kafka/outage.h"
#include "kafka/tombstones.h"

/* Without polls librdkafka stops fetching, and would not notice a topic being made anew. */
#define UNWATCHED_SECONDS 10
/* Less than librdkafka's pause after a failed fetch, which is all the trace that it leaves of a topic that is
 * deleted and made again between two surveys. */
#define LULL_SECONDS 0.4
/* A consumer that keeps fetching is always a moment behind. Only a longer time than this counts against it.
 */
#define HARMLESS_LAG_MILLISECONDS 600000
#define FAREWELL_SECONDS 3

struct kafka_consumer {
    struct kafka_reading reading;
    struct kafka_client client;
    rd_kafka_queue_t *queue;
    int wakeup_fd;
    struct broker_probe *probe;
    struct broker_probe_result survey;
    double heeded_at; /* the `began_at` of the last survey that was acted on */
    struct kafka_outage outage;
    struct kafka_group group;

    kafka_offsets offsets;
    kafka_extents goal;     /* with `until_end` */
    ARRAY(double) ended_at; /* by partition: since when it has had nothing more to give, or 0 */
    struct tombstone_watch tombstones;
    bool is_fetching, has_warned_of_cleanup;
    rd_kafka_resp_err_t warned_of;
    double halted_at, polled_at;
    rd_kafka_message_t *held; /* given, and not yet passed */
};

struct kafka_consumer *kafka_consumer_open(struct kafka_reading reading, const char *token,
                                           struct error *error)
{
    struct kafka_consumer *consumer = memory_zeroed(1, sizeof *consumer);
    consumer->reading = reading;
    consumer->tombstones.caught_up_at = consumer->tombstones.saved_at = reading.caught_up_at;
    consumer->group = (struct kafka_group){&consumer->client, reading.group, .topic = reading.topic};
    if ((consumer->wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0) {
        error_format_errno(error, STATUS_FAILED, "cannot make an eventfd");
    } else if (!kafka_offsets_parse(&consumer->offsets, token)) {
        error_format(error, STATUS_FAILED, "the state is damaged: its offsets in %s cannot be read",
                     reading.topic);
    } else if (!kafka_client_open(&consumer->client, RD_KAFKA_CONSUMER, reading.settings,
                                  (const char *const[]){"group.id", reading.group, NULL}, error) &&
               (consumer->probe =
                    broker_probe_start(reading.settings, reading.topic, consumer->wakeup_fd, error))) {
        consumer->queue = rd_kafka_queue_get_consumer(consumer->client.handle);
        rd_kafka_queue_io_event_enable(consumer->queue, consumer->wakeup_fd, &(uint64_t){1},
                                       sizeof(uint64_t));
        return consumer;
    }
    kafka_consumer_close(consumer);
    return NULL;
}

static void drop_held(struct kafka_consumer *consumer)
{
    if (consumer->held)
        rd_kafka_message_destroy(consumer->held);
    consumer->held = NULL;
}

/* What has been fetched and not passed is dropped, and will be fetched again. */
static void halt(struct kafka_consumer *consumer)
{
    if (!consumer->is_fetching)
        return;
    drop_held(consumer);
    rd_kafka_assign(consumer->client.handle, NULL);
    consumer->is_fetching = false;
    consumer->halted_at = clock_seconds();
}

void kafka_consumer_close(struct kafka_consumer *consumer)
{
    if (!consumer)
        return;
    drop_held(consumer);
    /* librdkafka would wait most of a minute for a silent cluster. */
    if (consumer->outage.since > 0 || !kafka_group_finish(&consumer->group, FAREWELL_SECONDS))
        return;
    kafka_group_free(&consumer->group);
    broker_probe_stop(consumer->probe);
    if (consumer->queue)
        rd_kafka_queue_destroy(consumer->queue);
    kafka_client_close(&consumer->client);
    if (consumer->wakeup_fd >= 0)
        close(consumer->wakeup_fd);
    array_free(&consumer->survey.extents);
    array_free(&consumer->offsets);
    array_free(&consumer->goal);
    array_free(&consumer->tombstones.goal);
    array_free(&consumer->ended_at);
    free(consumer);
}

static int64_t tombstone_lifetime(const struct kafka_consumer *consumer)
{
    const struct kafka_cleanup *cleanup = &consumer->survey.cleanup;
    return consumer->reading.needs_tombstones && cleanup->compacts ? cleanup->tombstone_lifetime
                                                                   : TOMBSTONES_LAST_FOREVER;
}

/* After a survey that has succeeded, and whose extents the offsets fit. */
static int check_tombstones(struct kafka_consumer *consumer, struct error *error)
{
    const struct broker_probe_result *survey = &consumer->survey;
    const char *topic = consumer->reading.topic;
    if (consumer->reading.needs_tombstones && !survey->cleanup.is_known && !consumer->has_warned_of_cleanup) {
        kafka_cleanup_warn(topic, "whether compaction drops tombstones before they are read");
        consumer->has_warned_of_cleanup = true;
    }
    int64_t lifetime = tombstone_lifetime(consumer);
    if (consumer->is_fetching && lifetime != TOMBSTONES_LAST_FOREVER && lifetime < HARMLESS_LAG_MILLISECONDS)
        lifetime = HARMLESS_LAG_MILLISECONDS;
    if (!tombstone_watch_check(&consumer->tombstones, &consumer->offsets, &survey->extents, survey->began_on,
                               lifetime, error))
        return 0;
    if (consumer->reading.gaps != KAFKA_ANY_GAPS)
        return error_wrap(error, "topic %s", topic);
    log_warning("topic %s: compaction may have dropped deletions that were never read", topic);
    consumer->tombstones.caught_up_at = survey->began_on;
    consumer->tombstones.goal.count = 0;
    return 0;
}

static int start(struct kafka_consumer *consumer, struct error *error)
{
    const kafka_extents *extents = &consumer->survey.extents;
    const char *topic = consumer->reading.topic;
    if (consumer->offsets.count && extents->count > consumer->offsets.count)
        log_info("topic %s now has %zu partitions", topic, extents->count);
    if (kafka_offsets_fit(&consumer->offsets, extents, consumer->reading.gaps, error))
        return error_wrap(error, "topic %s", topic);
    if (check_tombstones(consumer, error))
        return -1;
    if (consumer->reading.until_end && !consumer->goal.count)
        memcpy(array_extend(&consumer->goal, extents->count), extents->items,
               extents->count * sizeof *extents->items);
    for (consumer->ended_at.count = 0; consumer->ended_at.count < extents->count;)
        array_push(&consumer->ended_at, 0);
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)extents->count);
    for (size_t i = 0; i < extents->count; i++)
        rd_kafka_topic_partition_list_add(list, topic, (int32_t)i)->offset =
            kafka_place_start(&consumer->offsets.items[i], extents->items[i]);
    rd_kafka_resp_err_t code = rd_kafka_assign(consumer->client.handle, list);
    rd_kafka_topic_partition_list_destroy(list);
    if (code)
        return error_set(error, STATUS_FAILED, "cannot read topic %s: %s", topic, rd_kafka_err2str(code));
    consumer->is_fetching = true;
    return 0;
}

/* For a survey that has failed, or has not found the topic. */
static int pause_reading(struct kafka_consumer *consumer, struct error *error)
{
    const struct broker_probe_result *survey = &consumer->survey;
    const char *topic = consumer->reading.topic;
    consumer->outage.is_known = consumer->offsets.count > 0;
    halt(consumer);
    *error = survey->failure;
    if (!error->status && !consumer->outage.is_known)
        return error_set(error, STATUS_USAGE, "Kafka at %s has no topic %s; make it, or name another",
                         consumer->client.brokers, topic);
    if (!error->status)
        error_format(error, STATUS_RETRY, "Kafka at %s no longer has it", consumer->client.brokers);
    error_prepend(error, "topic %s", topic);
    return kafka_outage_bear(&consumer->outage, survey->began_at, consumer->reading.settings->patience,
                             survey->was_refused, error);
}

static int heed_survey(struct kafka_consumer *consumer, struct error *error)
{
    const struct broker_probe_result *survey = &consumer->survey;
    broker_probe_take_result(consumer->probe, &consumer->survey);
    if (survey->began_at == consumer->heeded_at)
        return 0;
    consumer->heeded_at = survey->began_at;
    if (survey->failure.status || !survey->extents.count)
        return pause_reading(consumer, error);
    kafka_outage_end(&consumer->outage, consumer->reading.topic);
    if (survey->extents.count != consumer->offsets.count)
        halt(consumer);
    if (consumer->is_fetching)
        return check_tombstones(consumer, error);
    return survey->began_at < consumer->halted_at ? 0 : start(consumer, error);
}

static uint64_t digest_of(const rd_kafka_message_t *message)
{
    uint64_t parts[] = {(uint64_t)rd_kafka_message_timestamp(message, NULL),
                        message->key ? hash_bytes(message->key, message->key_len) : 0,
                        message->payload ? hash_bytes(message->payload, message->len) : 0};
    return hash_bytes(parts, sizeof parts);
}

/* The broker says that a partition has ended only after a wait, in which the topic may go. So a lull also
 * begins with the last message that the survey knows of, and the earlier of the two counts. */
static void note_end(struct kafka_consumer *consumer, int32_t partition)
{
    if (consumer->ended_at.items[partition] == 0)
        consumer->ended_at.items[partition] = clock_seconds();
}

/* A message that ends a lull may be of another topic. Returns true if it will come again, after the one
 * before it, which then shows whether that is so. */
static bool steps_back(struct kafka_consumer *consumer, const rd_kafka_message_t *message)
{
    const kafka_extents *extents = &consumer->survey.extents;
    size_t partition = (size_t)message->partition;
    int64_t last = consumer->offsets.items[partition].last;
    double ended_at = consumer->ended_at.items[partition];
    consumer->ended_at.items[partition] = 0;
    return ended_at > 0 && clock_seconds() - ended_at > LULL_SECONDS && partition < extents->count &&
           last >= extents->items[partition].first &&
           !rd_kafka_seek(message->rkt, message->partition, last, 0);
}

/* Deals with what is no new message. KAFKA_WAIT stands for nothing to tell. */
static enum kafka_result sift(struct kafka_consumer *consumer, const rd_kafka_message_t *message,
                              struct error *error)
{
    bool is_end = message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
    if (message->err == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED)
        return KAFKA_WAIT;
    if (message->err && !is_end) {
        kafka_client_fail(&consumer->client, message->err, error);
        error_prepend(error, "topic %s, partition %d", consumer->reading.topic, message->partition);
        if (error->status != STATUS_RETRY)
            return KAFKA_FAILED;
        /* The next survey explains an offset that is out of range. */
        if (message->err != consumer->warned_of && message->err != RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET)
            log_warning("%s; trying again", error->message);
        consumer->warned_of = message->err;
        halt(consumer);
        return KAFKA_WAIT;
    }
    struct kafka_place *place = &consumer->offsets.items[message->partition];
    if (is_end) {
        note_end(consumer, message->partition);
        if (message->offset <= place->next)
            return KAFKA_WAIT;
        place->next = message->offset;
        return KAFKA_MOVED;
    }
    if (message->offset >= place->next)
        return steps_back(consumer, message) ? KAFKA_WAIT : KAFKA_MESSAGE;
    if (!kafka_place_verify(place, message->partition, message->offset, digest_of(message), error))
        return KAFKA_WAIT;
    error_prepend(error, "topic %s", consumer->reading.topic);
    return KAFKA_FAILED;
}

static enum kafka_result fetch(struct kafka_consumer *consumer, struct error *error)
{
    enum kafka_result result = KAFKA_WAIT;
    while (result == KAFKA_WAIT && consumer->is_fetching) {
        rd_kafka_message_t *message = rd_kafka_consumer_poll(consumer->client.handle, 0);
        if (!message)
            break;
        if ((result = sift(consumer, message, error)) == KAFKA_MESSAGE)
            consumer->held = message;
        else
            rd_kafka_message_destroy(message);
    }
    return result;
}

static enum kafka_result look(struct kafka_consumer *consumer, struct error *error)
{
    if (heed_survey(consumer, error))
        return KAFKA_FAILED;
    if (consumer->goal.count && !kafka_offsets_lag(&consumer->offsets, &consumer->goal))
        return KAFKA_END;
    return fetch(consumer, error);
}

enum kafka_result kafka_consumer_poll(struct kafka_consumer *consumer, struct kafka_message *message,
                                      struct error *error)
{
    double now = clock_seconds();
    if (now - consumer->polled_at > UNWATCHED_SECONDS)
        halt(consumer);
    consumer->polled_at = now;
    size_t partitions = consumer->offsets.count;
    enum kafka_result result = consumer->held ? KAFKA_MESSAGE : look(consumer, error);
    if (result == KAFKA_WAIT) { /* what has come just before the wakeup fd is cleared must not be missed */
        eventfd_read(consumer->wakeup_fd, &(eventfd_t){0});
        rd_kafka_poll(consumer->client.handle, 0);
        result = look(consumer, error);
    }
    const rd_kafka_message_t *held = consumer->held;
    if (result == KAFKA_MESSAGE && held)
        *message = (struct kafka_message){held->partition,        held->offset,  held->key,
                                          held->payload,          held->key_len, held->len,
                                          consumer->offsets.count};
    bool is_idle = result == KAFKA_WAIT || result == KAFKA_END;
    if (is_idle && tombstone_watch_is_stale(&consumer->tombstones, tombstone_lifetime(consumer))) {
        consumer->tombstones.saved_at = consumer->tombstones.caught_up_at;
        return KAFKA_MOVED;
    }
    return is_idle && consumer->offsets.count > partitions ? KAFKA_MOVED : result;
}

const char *kafka_consumer_header(const struct kafka_consumer *consumer, const char *name, size_t *size)
{
    rd_kafka_headers_t *headers;
    const void *value;
    return rd_kafka_message_headers(consumer->held, &headers) ||
                   rd_kafka_header_get_last(headers, name, &value, size)
               ? NULL
               : value;
}

void kafka_consumer_advance(struct kafka_consumer *consumer)
{
    const rd_kafka_message_t *held = consumer->held;
    consumer->offsets.items[held->partition] =
        (struct kafka_place){held->offset + 1, held->offset, digest_of(held)};
    const kafka_extents *extents = &consumer->survey.extents;
    if ((size_t)held->partition < extents->count && held->offset + 1 >= extents->items[held->partition].end)
        note_end(consumer, held->partition);
    drop_held(consumer);
}

int kafka_consumer_descriptor(const struct kafka_consumer *consumer)
{
    return consumer->wakeup_fd;
}

void kafka_consumer_position(const struct kafka_consumer *consumer, struct buffer *token)
{
    kafka_offsets_format(&consumer->offsets, token);
}

int64_t kafka_consumer_caught_up_at(struct kafka_consumer *consumer)
{
    tombstone_watch_advance(&consumer->tombstones, &consumer->offsets);
    return consumer->tombstones.caught_up_at;
}

uint64_t kafka_consumer_lag(struct kafka_consumer *consumer)
{
    kafka_group_tend(&consumer->group);
    broker_probe_take_result(consumer->probe, &consumer->survey);
    return kafka_offsets_lag(&consumer->offsets, &consumer->survey.extents);
}

void kafka_consumer_acknowledge(struct kafka_consumer *consumer, const char *token)
{
    consumer->group.is_owed = kafka_offsets_parse(&consumer->group.offsets, token);
}
