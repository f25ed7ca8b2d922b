/* The events in one Kafka topic, and each id's cluster in another.
 *
 * Both are written in one transaction, with a marker of the events that it covers. Whatever goes wrong, be it
 * a crash or a commit with no answer, the way on is the same: open a new producer, read the marker, and send
 * what lies beyond it. So a reader of committed messages gets each once. */
#include "runtime/sinks/kafka.h"

#include <poll.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "kafka/outage.h"
#include "kafka/producer.h"
#include "runtime/sinks/assignments.h"
#include "runtime/sinks/marker.h"
#include "runtime/sinks/sinks.h"

/* Twice as many messages must fit in librdkafka's queue, which holds 100,000. */
#define TRANSACTION_EVENTS 20000
#define RETRY_MILLISECONDS 500
#define PAUSE_SECONDS 0.1

#define AT(member) offsetof(struct kafka_sink_settings, member)

static const struct option options[] = {
    {"kafka_brokers", OPTION_TEXT, AT(cluster.brokers), .check = kafka_check_brokers,
     .help = "HOST:PORT,... of the Kafka cluster", .is_local = true},
    {"kafka_properties", OPTION_MAP, AT(cluster.properties),
     .help = "{NAME: VALUE}: librdkafka's properties, as for SASL and TLS", .is_secret = true},
    {"kafka_patience", OPTION_REAL, AT(cluster.patience), "600", 0, 366 * 86400,
     .help = "seconds to wait for Kafka to come back", .is_local = true},
    {"kafka_events_topic", OPTION_TEXT, AT(events_topic), .check = kafka_check_topic,
     .help = "send the events to this topic, each exactly once"},
    {"kafka_clusters_topic", OPTION_TEXT, AT(clusters_topic), .check = kafka_check_topic,
     .help = "keep each id's cluster in this compacted topic"},
    {"kafka_progress_topic", OPTION_TEXT, AT(progress_topic), "doppel-progress", .check = kafka_check_topic,
     .help = "the compacted topic that says how far those two have come"},
    {"kafka_transactional_id", OPTION_TEXT, AT(transactional_id),
     .help = "the writer's name in Kafka; else doppel- and its first topic"},
    {0},
};

struct writer {
    struct kafka_destination destination;
    struct kafka_producer producer;
    struct kafka_outage outage;
    const char *topic; /* the first, for messages */
    char *usual_id;
    struct buffer marker;
    char *last_marker; /* that is known to be in Kafka; NULL until the producer has first opened */
};

static const char *given(const char *text)
{
    return text && *text ? text : NULL;
}

static const char *first_topic(const struct kafka_sink_settings *settings)
{
    return given(settings->events_topic) ? settings->events_topic : given(settings->clusters_topic);
}

static bool is_on(const void *settings)
{
    return first_topic(settings);
}

static bool are_same(const char *a, const char *b)
{
    return given(a) && given(b) && !strcmp(a, b);
}

static int check_topics(const struct kafka_sink_settings *settings, const char *read_topic,
                        struct error *error)
{
    const char *events = settings->events_topic, *clusters = settings->clusters_topic,
               *progress = settings->progress_topic;
    if (!given(progress) || are_same(events, clusters) || are_same(events, progress) ||
        are_same(clusters, progress))
        return error_set(error, STATUS_USAGE,
                         "the events, the clusters and the progress each need a Kafka topic of their own");
    if (are_same(read_topic, events) || are_same(read_topic, clusters) || are_same(read_topic, progress))
        return error_set(error, STATUS_USAGE,
                         "topic %s is both read and written; send the results to another", read_topic);
    return 0;
}

int kafka_sink_check(const struct kafka_sink_settings *settings, const char *read_topic, bool has_clusters,
                     struct error *error)
{
    if (!is_on(settings) && !read_topic && given(settings->cluster.brokers))
        log_warning(
            "Kafka is not used, since no topic is named; see --topic, --events-topic and --clusters-topic");
    if (!is_on(settings))
        return 0;
    if (!kafka_brokers(&settings->cluster))
        return error_set(error, STATUS_USAGE,
                         "the results go to the topic %s; say where Kafka is with --kafka HOST:PORT or the "
                         "setting kafka_brokers, or stop sending them with --%s-topic ''",
                         first_topic(settings), given(settings->events_topic) ? "events" : "clusters");
    if (given(settings->clusters_topic) && !has_clusters)
        return error_set(error, STATUS_USAGE,
                         "a topic of clusters needs a topology with a cluster bolt, such as the default");
    return check_topics(settings, read_topic, error) ? -1 : kafka_check_properties(&settings->cluster, error);
}

int kafka_sink_check_change(const struct kafka_sink_settings *settings,
                            const struct kafka_sink_settings *stored, bool events_wait, bool lacks_records,
                            struct error *error)
{
    bool drops_events = given(stored->events_topic) && !settings->events_topic;
    if (events_wait && (drops_events || (given(stored->clusters_topic) && !settings->clusters_topic)))
        return error_set(
            error, STATUS_USAGE,
            "events wait in the state for the topic %s, which this topology lacks; name it, or drop "
            "them with --%s-topic ''",
            drops_events ? stored->events_topic : stored->clusters_topic,
            drops_events ? "events" : "clusters");
    if (lacks_records && given(settings->clusters_topic) &&
        !are_same(settings->clusters_topic, stored->clusters_topic))
        return error_set(
            error, STATUS_USAGE,
            "topic %s would lack the records that are stored already; fill it first, with doppel "
            "rebuild --kafka HOST:PORT --clusters-topic %s",
            settings->clusters_topic, settings->clusters_topic);
    return 0;
}

/* Sets `*arrived` to how many bytes of the events need not be sent. */
static int open_producer(struct sink *sink, const char *events, size_t size, size_t *arrived,
                         struct error *error)
{
    struct writer *writer = sink->state;
    if (kafka_producer_open(&writer->producer, writer->destination, &writer->marker, error))
        return -1;
    uint64_t end;
    const char *marker = buffer_text(&writer->marker);
    *arrived = marker_covers(marker, *sink->position, events, size, &end);
    if (end && !*arrived && writer->last_marker && strcmp(marker, writer->last_marker))
        return error_set(
            error, STATUS_FAILED,
            "another producer has written as %s meanwhile; if two topologies write to one topic, give "
            "each a kafka_transactional_id of its own",
            writer->destination.transactional_id);
    if (end && !*arrived && !writer->last_marker && end != *sink->position)
        log_warning("topic %s was last written from another state, or from another copy of this one; what "
                    "follows does not carry on from what it holds",
                    writer->topic);
    return 0;
}

/* Only release 0.1.0 stored ids that are too long for a message. */
static int put_assignments(struct writer *writer, const struct assignments *assignments, struct error *error)
{
    for (uint32_t i = 0; i < assignments->latest.count; i++) {
        struct assignment assignment = assignments->latest.items[i];
        int result = kafka_producer_put(&writer->producer, text_pool_get(&assignments->ids.entries, i),
                                        assignment.size ? assignments->text.bytes + assignment.start : NULL,
                                        assignment.size, error);
        if (result == KAFKA_TOO_LARGE)
            log_warning("topic %s lacks a record whose id, or whose cluster's, is too long for a message",
                        writer->destination.keyed_topic);
        else if (result)
            return -1;
    }
    return 0;
}

/* An event that can never be sent must not hold up all the later ones. Readers are told of the gap. */
static int append_event(struct writer *writer, const char *event, size_t length, struct error *error)
{
    int result = kafka_producer_append(&writer->producer, event, length, error);
    if (result != KAFKA_TOO_LARGE)
        return result;
    log_warning("topic %s: an event of %s bytes is too large for a message, and a too_large event stands in "
                "its place",
                writer->topic, text_grouped(length).text);
    char *notice = memory_format("{\"event\":\"too_large\",\"bytes\":%zu}", length);
    result = kafka_producer_append(&writer->producer, notice, strlen(notice), error);
    free(notice);
    return result;
}

/* Sends the first events in one transaction, and sets `*arrived` to their size. */
static int transact(struct sink *sink, const char *events, size_t size, size_t *arrived, struct error *error)
{
    struct writer *writer = sink->state;
    struct assignments assignments = {0};
    size_t taken = 0;
    int result = 0;
    for (size_t count = 0, length; !result && taken < size && count < TRANSACTION_EVENTS;
         count++, taken += length + 1) {
        const char *event = events + taken;
        length = (size_t)((const char *)memchr(event, '\n', size - taken) - event);
        if (writer->destination.keyed_topic)
            assignments_take(&assignments, event, length);
        if (writer->destination.ordered_topic)
            result = append_event(writer, event, length, error);
    }
    marker_write(&writer->marker, *sink->position, events, taken);
    if (result || put_assignments(writer, &assignments, error) ||
        kafka_producer_commit(&writer->producer, buffer_text(&writer->marker), error))
        result = -1;
    assignments_free(&assignments);
    *arrived = result ? 0 : taken;
    return result;
}

/* Returns 0 once it is time for another attempt. */
static int pause_after(struct sink *sink, double began_at, struct error *error)
{
    struct writer *writer = sink->state;
    bool was_refused = kafka_client_was_refused(&writer->producer.client);
    writer->outage.has_answered |= writer->producer.client.has_answered;
    kafka_producer_close(&writer->producer);
    error_prepend(error, "topic %s", writer->topic);
    double patience = sink->is_stopping && *sink->is_stopping ? 0 : writer->destination.settings->patience;
    writer->outage.is_known = *sink->position > 0;
    if (kafka_outage_bear(&writer->outage, began_at, patience, was_refused, error))
        return -1;
    poll(NULL, 0, RETRY_MILLISECONDS);
    return 0;
}

/* Returns with the producer open, and if `sends`, with all the events delivered. */
static int carry_on(struct sink *sink, const char *events, size_t size, bool sends, struct error *error)
{
    struct writer *writer = sink->state;
    while ((sends && size) || !writer->producer.client.handle) {
        double began_at = clock_seconds();
        size_t arrived = 0;
        bool is_open = writer->producer.client.handle;
        if ((is_open ? transact : open_producer)(sink, events, size, &arrived, error)) {
            if (pause_after(sink, began_at, error))
                return -1;
            continue;
        }
        /* A cluster that lets a producer open, and fails each transaction, is still away. */
        if (is_open || arrived == size)
            kafka_outage_end(&writer->outage, writer->topic);
        free(writer->last_marker);
        writer->last_marker = memory_format("%s", buffer_text(&writer->marker));
        *sink->position += arrived;
        events += arrived;
        size -= arrived;
    }
    return 0;
}

static int deliver(struct sink *sink, const char *events, size_t size, bool must_finish, struct error *error)
{
    (void)must_finish;
    return sink->state ? carry_on(sink, events, size, true, error) : 0;
}

static int open_sink(struct sink *sink, const char *events, size_t size, struct error *error)
{
    const struct kafka_sink_settings *settings = sink->settings;
    if (!kafka_brokers(&settings->cluster)) {
        log_info("what this changes waits in the state, and goes to the topic %s with the next run",
                 first_topic(settings));
        return 0;
    }
    struct writer *writer = sink->state = memory_zeroed(1, sizeof *writer);
    writer->topic = first_topic(settings);
    writer->usual_id = memory_format("doppel-%s", writer->topic);
    writer->destination = (struct kafka_destination){
        &settings->cluster, given(settings->transactional_id) ? settings->transactional_id : writer->usual_id,
        settings->progress_topic, given(settings->events_topic), given(settings->clusters_topic)};
    return carry_on(sink, events, size, false, error);
}

static void close_sink(struct sink *sink)
{
    struct writer *writer = sink->state;
    if (!writer)
        return;
    kafka_producer_close(&writer->producer);
    buffer_free(&writer->marker);
    free(writer->last_marker);
    free(writer->usual_id);
    free(writer);
}

const struct sink_type kafka_sink = {
    .name = "kafka",
    .options = options,
    .settings_size = sizeof(struct kafka_sink_settings),
    .is_on = is_on,
    .awaits_disk = true,
    .pause_seconds = PAUSE_SECONDS,
    .open = open_sink,
    .deliver = deliver,
    .close = close_sink,
};
