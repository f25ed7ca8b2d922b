/* A Kafka topic, with a message for each row. The position's token has the offsets of all its partitions, and
 * after a semicolon four numbers: when the topic was last read to its end, and the messages' history. */
#include <inttypes.h>
#include <stdio.h>

#include "formats/messages/message.h"
#include "kafka/consumer.h"
#include "spout/columns.h"
#include "spout/sources/sources.h"

struct settings {
    struct spout_settings spout;
    char *topic, *brokers, *group;
    struct text_list properties, debezium_types;
    bool debezium, until_end, accept_gaps;
};

#define AT(member) offsetof(struct settings, member)

static const struct option options[] = {
    {"topic", OPTION_TEXT, AT(topic), .check = kafka_check_topic,
     .help = "the Kafka topic; `columns` names its messages' keys or cells", .is_local = true},
    {"brokers", OPTION_TEXT, AT(brokers), .check = kafka_check_brokers,
     .help = "HOST:PORT,... of its cluster, in place of kafka_brokers", .is_local = true},
    {"properties", OPTION_MAP, AT(properties),
     .help = "librdkafka's properties, in place of kafka_properties", .is_secret = true},
    {"group", OPTION_TEXT, AT(group), "doppel", .help = "the consumer group that shows the progress",
     .is_local = true},
    {"debezium", OPTION_BOOL, AT(debezium), "false", .help = "the messages are Debezium's change events",
     .is_local = true},
    {"debezium_types", OPTION_MAP, AT(debezium_types),
     .help = "{COLUMN: TYPE}: the dates, times and decimals among them, if the events have no schema",
     .is_local = true},
    {"until_end", OPTION_BOOL, AT(until_end), "false",
     .help = "end with the messages that the topic has at the start, and wait for no more", .is_local = true},
    {"accept_gaps", OPTION_BOOL, AT(accept_gaps), "false",
     .help = "read on even where rows or deletions may have been missed", .is_local = true},
    {0},
};

struct feed {
    struct kafka_settings cluster; /* borrows what it points to */

    /* The rest is the spout's. */
    struct message_format format;
    struct kafka_consumer *consumer;
    struct position counts;
    struct row row;
    char place[64], name[32];
    struct buffer token;
};

static const struct settings *settings_of(const struct input *input)
{
    return (const struct settings *)input->context.settings;
}

static int open_format(const struct input *input, struct message_format *format, struct error *error)
{
    const struct settings *settings = settings_of(input);
    return message_format_open(format, &settings->spout.reading, settings->debezium, &input->table.columns,
                               &settings->debezium_types, error);
}

static int check_settings(const struct settings *settings, const struct kafka_settings *cluster,
                          struct error *error)
{
    if (!settings->topic || !*settings->topic)
        return error_set(error, STATUS_USAGE, "a kafka spout needs a `topic`");
    if (!kafka_brokers(cluster))
        return error_set(error, STATUS_USAGE,
                         "topic %s: say where Kafka is, with --kafka HOST:PORT or the setting kafka_brokers",
                         settings->topic);
    if (!settings->spout.reading.columns.count)
        return error_set(error, STATUS_USAGE,
                         "topic %s has no header; name its messages' keys or cells with --columns",
                         settings->topic);
    if (!*settings->group)
        return error_set(error, STATUS_USAGE, "topic %s: `group` is empty; name one, or leave it out",
                         settings->topic);
    if (settings->spout.reading.encoding)
        return error_set(error, STATUS_USAGE, "topic %s: messages are read as UTF-8; leave out --encoding",
                         settings->topic);
    return kafka_check_properties(cluster, error);
}

/* It does not connect, since this is the supervisor. The spout finds out if the cluster or the topic is
 * wrong. */
static int feed_open(struct input *input, const char *path, struct error *error)
{
    (void)path;
    const struct settings *settings = settings_of(input);
    const struct reading *reading = &settings->spout.reading;
    struct feed *feed = input->own = memory_zeroed(1, sizeof *feed);
    feed->cluster = *input->context.kafka;
    if (settings->brokers)
        feed->cluster.brokers = settings->brokers;
    if (settings->properties.count)
        feed->cluster.properties = settings->properties;
    if (check_settings(settings, &feed->cluster, error))
        return -1;
    input->key = memory_format("kafka:%s", settings->topic);
    struct table *table = &input->table;
    table->name = memory_format("%s", settings->topic);
    for (size_t i = 0; i < reading->columns.count; i++)
        text_list_add(&table->columns, reading->columns.items[i]);
    struct message_format format;
    int result = open_format(input, &format, error);
    table->dialect = (struct dialect){.is_json = !format.is_csv, .csv = format.csv};
    message_format_free(&format);
    return result;
}

/* Takes what follows the offsets. Release 0.1.0 wrote only those. */
static int read_token(struct feed *feed, const struct source_position *committed,
                      struct kafka_reading *reading, struct error *error)
{
    struct message_history *history = &feed->format.history;
    const char *rest = strchr(committed->token, ';');
    if (!rest) {
        history->key_columns = committed->counts.line ? HISTORY_OF_RELEASE_0_1 : 0;
        return 0;
    }
    char *end;
    reading->caught_up_at = strtoll(rest + 1, &end, 10);
    history->key_columns = strtoull(end, &end, 16);
    history->table = strtoull(end, &end, 16);
    history->has_other_keys = strtol(end, &end, 10);
    return *end ? error_set(error, STATUS_FAILED, "the state is damaged: its position in %s cannot be read",
                            reading->topic)
                : 0;
}

static int feed_seek(struct input *input, const struct resumption *from, bool *same, struct error *error)
{
    const struct settings *settings = settings_of(input);
    struct feed *feed = input->own;
    if (open_format(input, &feed->format, error))
        return -1;
    u32_array *id = &feed->format.columns.id;
    for (size_t i = 0; i < input->id_parts.count; i++)
        array_push(id, input->id_parts.items[i]);
    if (!id->count && input->id_column != SCHEMA_NONE)
        array_push(id, input->id_column);
    feed->format.accepts_gaps = settings->accept_gaps;
    if (settings->debezium && input->id_column == SCHEMA_NONE)
        return error_set(
            error, STATUS_USAGE,
            "topic %s: change events go by an id; name the table's key in --columns, and with --id",
            settings->topic);
    *same = from->committed && (from->is_from_this_command || !settings->spout.reread);
    if (*same && from->is_from_this_command)
        feed->counts = from->committed->counts;
    else if (*same) /* `line` is 0 until the state has had a message other than a deletion */
        feed->counts.line = from->committed->counts.line;
    /* Change events give the whole table only if they are read from the snapshot on. */
    enum kafka_gaps gaps = settings->accept_gaps ? KAFKA_ANY_GAPS
                           : settings->debezium  ? KAFKA_NO_GAPS
                                                 : KAFKA_GAP_AT_START;
    struct kafka_reading reading = {&feed->cluster,
                                    settings->topic,
                                    settings->group,
                                    settings->until_end,
                                    gaps,
                                    .needs_tombstones = id->count > 0};
    if (from->committed && read_token(feed, from->committed, &reading, error))
        return -1;
    feed->consumer = kafka_consumer_open(reading, *same ? from->committed->token : "", error);
    return feed->consumer ? 0 : -1;
}

static struct message_part header(const struct feed *feed, const char *name)
{
    struct message_part part = {0};
    if (feed->format.columns.are_of_change_events)
        part.bytes = kafka_consumer_header(feed->consumer, name, &part.size);
    return part;
}

static int make_row(struct feed *feed, const struct kafka_message *message, struct error *error)
{
    struct row *row = &feed->row;
    const struct message parts = {{message->key, message->key_size},
                                  {message->value, message->value_size},
                                  header(feed, "__debezium.newkey"),
                                  header(feed, "__debezium.oldkey"),
                                  .is_in_order = message->partition_count == 1};
    int result = message_read(&feed->format, &parts, row, error);
    snprintf(feed->place, sizeof feed->place, "partition %" PRId32 ", offset %" PRId64, message->partition,
             message->offset);
    snprintf(feed->name, sizeof feed->name, "%" PRId32 "-%" PRId64, message->partition, message->offset);
    row->place = feed->place;
    row->name = feed->name;
    row->line = (uint64_t)message->offset;
    return result;
}

static enum read_result feed_poll(struct input *input, const struct row **row, struct error *error)
{
    struct feed *feed = input->own;
    struct kafka_message message;
    enum kafka_result result;
    while ((result = kafka_consumer_poll(feed->consumer, &message, error)) == KAFKA_MOVED)
        feed->counts.offset++; /* so that the spout commits the new offsets */
    if (feed->format.watched >= MESSAGE_WATCHED_ROWS || result == KAFKA_END ||
        (result == KAFKA_WAIT && feed->format.unseen.count && !kafka_consumer_lag(feed->consumer)))
        message_warn_of_unseen(&feed->format, input->table.name);
    if (result != KAFKA_MESSAGE)
        return result == KAFKA_WAIT ? READ_WAIT : result == KAFKA_END ? READ_END : READ_FAILED;
    /* A topic that begins so is taken to be all so, and must not be passed through into the rejects. */
    const char *framing = message_framing((struct message_part){message.value, message.value_size});
    if (framing && !feed->counts.line) {
        error_format(error, STATUS_USAGE,
                     "topic %s: its first message (partition %" PRId32 ", offset %" PRId64 ") %s",
                     input->table.name, message.partition, message.offset, framing);
        return READ_FAILED;
    }
    if (make_row(feed, &message, error)) {
        error_prepend(error, "topic %s, %s", input->table.name, feed->place);
        return READ_FAILED;
    }
    *row = &feed->row;
    return READ_ROW;
}

static void feed_advance(struct input *input)
{
    struct feed *feed = input->own;
    kafka_consumer_advance(feed->consumer);
    feed->counts.offset += feed->row.size + 1;
    feed->counts.line += feed->row.effect != ROW_DELETES;
    feed->counts.rows++;
}

static struct source_position feed_position(struct input *input)
{
    struct feed *feed = input->own;
    feed->token.size = 0;
    kafka_consumer_position(feed->consumer, &feed->token);
    const struct message_history *history = &feed->format.history;
    buffer_format(&feed->token, ";%" PRId64 " %" PRIx64 " %" PRIx64 " %d",
                  kafka_consumer_caught_up_at(feed->consumer), history->key_columns, history->table,
                  history->has_other_keys);
    return (struct source_position){feed->counts, buffer_text(&feed->token)};
}

static int feed_descriptor(const struct input *input)
{
    return kafka_consumer_descriptor(((const struct feed *)input->own)->consumer);
}

static void feed_acknowledge(struct input *input, const struct source_position *position)
{
    if (input->context.keeps_state)
        kafka_consumer_acknowledge(((struct feed *)input->own)->consumer, position->token);
}

static struct source_lag feed_lag(struct input *input)
{
    return (struct source_lag){.entries = kafka_consumer_lag(((struct feed *)input->own)->consumer)};
}

static void feed_leave(struct input *input)
{
    struct feed *feed = input->own;
    kafka_consumer_close(feed->consumer);
    message_format_free(&feed->format);
    row_free(&feed->row);
    buffer_free(&feed->token);
}

const struct source_type kafka_source = {
    .name = "kafka",
    .summary = "reads a Kafka topic, settles repeated ids and finds each record's terms",
    .options = options,
    .settings_size = sizeof(struct settings),
    .open = feed_open,
    .seek = feed_seek,
    .poll = feed_poll,
    .advance = feed_advance,
    .position = feed_position,
    .descriptor = feed_descriptor,
    .acknowledge = feed_acknowledge,
    .lag = feed_lag,
    .leave = feed_leave,
};
