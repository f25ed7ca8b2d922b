/* A Redis Stream, with an entry for each row and a field for each cell.
 *
 * It is read with XREAD, after the id of the last entry that the state has committed. A consumer group cannot
 * be trusted with that: it also hands entries to dead connections and to other readers, and it rolls back
 * with the server's snapshot. The group is only kept up to date, for those who watch it or trim by it. */
#include <poll.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "spout/columns.h"
#include "spout/sources/sources.h"
#include "spout/sources/stream_place.h"

#define RETRY_SECONDS 0.4
/* A request is answered within a second, so a long silence is a connection that has died unannounced. */
#define SILENCE_SECONDS 15

struct settings {
    struct spout_settings spout;
    char *stream, *url, *password, *group, *consumer;
};

static const struct option options[] = {
    {"stream", OPTION_TEXT, offsetof(struct settings, stream),
     .help = "the key of the Redis Stream; `columns` names its entries' fields", .is_local = true},
    {"url", OPTION_TEXT, offsetof(struct settings, url),
     .help = "the Redis that holds it, if not the one that holds the state", .is_secret = true},
    {"password", OPTION_TEXT, offsetof(struct settings, password),
     .help = "that Redis's password, taken as it is, in place of one in the URL", .is_secret = true},
    {"group", OPTION_TEXT, offsetof(struct settings, group), "doppel",
     .help = "the consumer group that shows the progress, which is made if need be", .is_local = true},
    {"consumer", OPTION_TEXT, offsetof(struct settings, consumer), "doppel",
     .help = "the name under which entries are pending until they are committed", .is_local = true},
    {0},
};

struct feed {
    struct redis_address address;
    struct stream_names names;
    bool lends_ids; /* the last column is not a field, but the entry's own id */
    struct dictionary columns;

    struct stream *stream; /* NULL while the server is away */
    double requested_at, lost_at, retry_at;
    size_t received, next; /* entries */
    bool is_new, is_ahead;
    char owed_id[STREAM_ID_SIZE]; /* up to which the entries are yet to be acknowledged, or "" */
    /* The stream has been made anew. Its missing group is what would show that again after a crash, so the
     * group is made only once an entry past `renewed_at` in `counts.offset` is committed. */
    bool is_renewed;
    uint64_t renewed_at;

    struct stream_place place;
    uint64_t lag;
    struct position counts;
    struct row row;
    struct buffer text, token;
};

/* Connects only to see that the server is there and will have us. One that is merely busy is waited for. */
static int try_server(struct feed *feed, const char *url, const char *password, struct error *error)
{
    if (redis_address_parse(&feed->address, url, error) ||
        redis_address_set_password(&feed->address, password, error))
        return -1;
    struct stream *stream = stream_open(&feed->address, feed->names, error);
    bool failed = !stream || stream_measure(stream, &(struct stream_extent){0}, error);
    stream_close(stream);
    if (failed && (error->status != STATUS_RETRY || strstr(error->message, "cannot connect")))
        return error_wrap(error, "stream %s", feed->names.key);
    return 0;
}

static int feed_open(struct input *input, const char *path, struct error *error)
{
    (void)path;
    const struct settings *settings = (const struct settings *)input->context.settings;
    const struct text_list *fields = &settings->spout.reading.columns;
    const char *url = settings->url ? settings->url : input->context.state_url;
    struct feed *feed = input->own = memory_zeroed(1, sizeof *feed);
    if (!url || !settings->stream || !fields->count)
        return error_set(error, STATUS_USAGE,
                         "a redis_stream spout needs `stream`, `columns`, and a `url` or --redis");
    feed->names = (struct stream_names){settings->stream, input->context.keeps_state ? settings->group : NULL,
                                        settings->consumer};
    input->key = memory_format("stream:%s:%s", settings->stream, settings->group);
    struct table *table = &input->table;
    table->name = memory_format("%s", settings->stream);
    table->dialect.is_json = true; /* in that an entry names its fields, and may leave some out */
    for (size_t i = 0; i < fields->count; i++)
        text_list_add(&table->columns, fields->items[i]);
    if (columns_find_id(table, NULL, &input->id_column, error))
        return -1;
    feed->lends_ids = !settings->spout.id && input->id_column == SCHEMA_NONE;
    if (feed->lends_ids)
        text_list_add(&table->columns, "id");
    return try_server(feed, url, settings->password, error);
}

static int feed_seek(struct input *input, const struct resumption *from, bool *same, struct error *error)
{
    (void)error;
    struct feed *feed = input->own;
    const struct text_list *columns = &input->table.columns;
    for (size_t i = 0; i < columns->count; i++)
        dictionary_add(&feed->columns, columns->items[i], strlen(columns->items[i]));
    feed->counts = from->is_from_this_command ? from->committed->counts : (struct position){.line = 1};
    feed->place = stream_place_read(from->committed ? from->committed->token : "");
    feed->is_new = !from->committed;
    *same = !feed->is_new;
    return 0;
}

static int make_group(struct feed *feed, const char *id, struct error *error)
{
    enum group_outcome outcome;
    if (stream_make_group(feed->stream, id, &outcome, error))
        return -1;
    if (outcome == GROUP_EXISTED && feed->is_new)
        log_info(
            "stream %s is new to this state, so it is read from its start, wherever the group %s stands; "
            "if another topology reads it too, give each a `group` of its own",
            feed->names.key, feed->names.group);
    feed->place.lacks_group = outcome == GROUP_REFUSED;
    feed->is_new = feed->is_renewed = false;
    return 0;
}

/* What an older server is sent again must not count twice, so only a new stream is read from its start. */
static int check_identity(struct feed *feed, const struct stream_extent *extent, struct error *error)
{
    struct stream_place *place = &feed->place;
    bool has_group = true;
    if (feed->names.group && !place->lacks_group && !feed->is_renewed &&
        stream_has_group(feed->stream, &has_group, error))
        return -1;
    enum stream_fate fate =
        stream_place_judge(place, stream_server(feed->stream), extent, feed->received, !has_group);
    if (fate == STREAM_IS_NEW) {
        log_warning("stream %s has been deleted, or its group has; it is read from its start",
                    feed->names.key);
        *place = stream_place_read("");
        *feed->owed_id = '\0';
        feed->received = 0;
        feed->is_renewed = true;
        feed->is_ahead = false;
        feed->renewed_at = feed->counts.offset;
    } else if (!has_group && make_group(feed, place->id, error)) {
        return -1;
    }
    if (fate == STREAM_IS_OLDER && !feed->is_ahead)
        log_warning(
            "stream %s ends at %s, and the state has read it up to %s, as when its Redis restarts from "
            "an older snapshot; entries up to that id are passed over (if this is a new stream, give "
            "the spout another `group`)",
            feed->names.key, extent->last_id, place->id);
    feed->is_ahead |= fate == STREAM_IS_OLDER;
    place->is_counted &=
        fate == STREAM_IS_THE_SAME && !stream_place_is_overcounted(place, extent, feed->received);
    if (*extent->first_id) {
        memcpy(place->first_id, extent->first_id, sizeof place->first_id);
        place->first_digest = extent->first_digest;
    }
    return 0;
}

/* The place's count can be checked when the entries just received are the stream's first or its last. If
 * the stream has had more before them than were passed, the rest were trimmed or deleted unread. */
static void recount(struct feed *feed, const struct stream_extent *extent, const char *last_id)
{
    struct stream_place *place = &feed->place;
    uint64_t count;
    if (feed->received && !strcmp(stream_entry_id(feed->stream, 0), extent->first_id))
        count = extent->added - extent->length;
    else if ((!strcmp(last_id, extent->last_id) || !extent->length) && extent->added >= feed->received)
        count = extent->added - feed->received;
    else
        return;
    if (place->is_counted && extent->counts_added && count > place->count && !feed->is_ahead)
        log_warning("stream %s: entries after %s were trimmed or deleted before they were read, and are lost "
                    "(%s)",
                    feed->names.key, place->id, text_grouped(count - place->count).text);
    place->count = count;
    place->is_counted = true;
}

static int request(struct feed *feed, const char *after, struct error *error)
{
    feed->requested_at = clock_seconds();
    return stream_request(feed->stream, after, error);
}

static int settle_acknowledgements(struct feed *feed, struct error *error)
{
    if (!*feed->owed_id)
        return 0;
    if (((feed->is_renewed || feed->place.lacks_group) && make_group(feed, feed->owed_id, error)) ||
        stream_acknowledge(feed->stream, feed->owed_id, error))
        return -1;
    *feed->owed_id = '\0';
    return 0;
}

/* Takes the answer, and asks at once for the entries after it. */
static int receive(struct feed *feed, struct error *error)
{
    struct stream_place *place = &feed->place;
    struct stream_extent extent;
    feed->next = 0;
    if (stream_receive(feed->stream, &feed->received, error) ||
        stream_measure(feed->stream, &extent, error) || check_identity(feed, &extent, error))
        return -1;
    const char *last_id = feed->received ? stream_entry_id(feed->stream, feed->received - 1) : place->id;
    recount(feed, &extent, last_id);
    if (feed->received && feed->is_ahead) /* the count was of entries that this server does not know */
        feed->is_ahead = place->is_counted = false;
    uint64_t entries_read = min_size(place->count + feed->received, extent.added);
    bool knows_count = place->is_counted && extent.counts_added;
    if ((feed->received && stream_claim(feed->stream, knows_count ? &entries_read : NULL, error)) ||
        settle_acknowledgements(feed, error))
        return -1;
    if (feed->lost_at > 0)
        log_info("stream %s is back", feed->names.key);
    feed->lost_at = 0;
    return request(feed, last_id, error);
}

static int connect_feed(struct feed *feed, struct error *error)
{
    if (!(feed->stream = stream_open(&feed->address, feed->names, error)) ||
        (feed->is_new && make_group(feed, STREAM_START, error)))
        return -1;
    return request(feed, feed->place.id, error);
}

static int exchange(struct feed *feed, struct error *error)
{
    if (!feed->stream)
        return clock_seconds() < feed->retry_at ? 0 : connect_feed(feed, error);
    if (poll(&(struct pollfd){.fd = stream_descriptor(feed->stream), .events = POLLIN}, 1, 0) > 0)
        return receive(feed, error);
    if (clock_seconds() - feed->requested_at > SILENCE_SECONDS)
        return error_set(error, STATUS_RETRY, "Redis at %s has not answered for %d s", feed->address.shown,
                         SILENCE_SECONDS);
    return 0;
}

/* Entries that were received and not passed will be asked for again. */
static void disconnect(struct feed *feed)
{
    stream_close(feed->stream);
    feed->stream = NULL;
    feed->received = feed->next = 0;
}

/* Fails unless the fault may pass, and has not lasted too long. */
static int pause_after(struct feed *feed, double patience, struct error *error)
{
    disconnect(feed);
    error_prepend(error, "stream %s", feed->names.key);
    if (error->status != STATUS_RETRY)
        return -1;
    if (feed->lost_at == 0) {
        feed->lost_at = clock_seconds();
        log_warning("%s; waiting up to %g s for it", error->message, patience);
    }
    feed->retry_at = clock_seconds() + RETRY_SECONDS;
    if (clock_seconds() - feed->lost_at <= patience)
        return 0;
    error->status = STATUS_FAILED;
    return error_wrap(error, "gave up waiting for the stream");
}

static void refuse_field(struct row *row, const struct stream_field *field, const char *complaint)
{
    char name[100];
    row_set_problem(row, "its field \"%s\" %s", text_printable(field->name, name, sizeof name), complaint);
}

static void take_field(struct feed *feed, const struct stream_field *field, yajl_gen text)
{
    struct row *row = &feed->row;
    yajl_gen_string(text, (const unsigned char *)field->name, field->name_length);
    yajl_gen_string(text, (const unsigned char *)field->value, field->value_length);
    uint32_t column = dictionary_find(&feed->columns, field->name, field->name_length);
    if (column == DICTIONARY_ABSENT) {
        if (field->value_length)
            refuse_field(row, field, "is not among the spout's `columns`");
    } else if (row->starts.items[column]) {
        refuse_field(row, field, "comes twice");
    } else {
        if (strlen(field->value) < field->value_length || !text_is_utf8(field->value, field->value_length))
            refuse_field(row, field, "is not UTF-8 text");
        row->starts.items[column] = (uint32_t)row->cells.size;
        buffer_append(&row->cells, field->value, field->value_length + 1);
    }
}

static void append_text(void *buffer, const char *text, size_t length)
{
    buffer_append(buffer, text, length);
}

/* The row's text, which is what rejects.csv would show, is the entry as a JSON object. */
static void make_row(struct feed *feed, size_t column_count)
{
    struct row *row = &feed->row;
    row_begin_empty(row, NULL, column_count);
    yajl_gen text = yajl_gen_alloc(NULL);
    yajl_gen_config(text, yajl_gen_print_callback, append_text, &feed->text);
    feed->text.size = 0;
    yajl_gen_map_open(text);
    const char *id = stream_entry_id(feed->stream, feed->next);
    if (feed->lends_ids)
        take_field(feed, &(struct stream_field){"id", id, strlen("id"), strlen(id)}, text);
    struct stream_field field;
    for (size_t number = 0; stream_entry_field(feed->stream, feed->next, number, &field); number++)
        take_field(feed, &field, text);
    yajl_gen_map_close(text);
    yajl_gen_free(text);
    row->text = feed->text.bytes;
    row->size = row->length = feed->text.size;
    row->line = feed->counts.line;
    row->number = feed->counts.rows + 1;
    if (row->length > ROW_MOST_BYTES)
        row_set_overlong(row);
}

static enum read_result feed_poll(struct input *input, const struct row **row, struct error *error)
{
    struct feed *feed = input->own;
    if (feed->next == feed->received && exchange(feed, error) &&
        pause_after(feed, input->context.patience, error))
        return READ_FAILED;
    if (feed->next == feed->received)
        return READ_WAIT;
    make_row(feed, input->table.columns.count);
    *row = &feed->row;
    return READ_ROW;
}

static void feed_advance(struct input *input)
{
    struct feed *feed = input->own;
    snprintf(feed->place.id, sizeof feed->place.id, "%s", stream_entry_id(feed->stream, feed->next++));
    snprintf(feed->place.server, sizeof feed->place.server, "%s", stream_server(feed->stream));
    feed->place.count++;
    feed->counts.offset += feed->row.size;
    feed->counts.line++;
    feed->counts.rows++;
}

static struct source_position feed_position(struct input *input)
{
    struct feed *feed = input->own;
    feed->token.size = 0;
    stream_place_write(&feed->place, &feed->token);
    return (struct source_position){feed->counts, buffer_text(&feed->token)};
}

static int feed_descriptor(const struct input *input)
{
    const struct feed *feed = input->own;
    return feed->stream ? stream_descriptor(feed->stream) : -1;
}

/* What cannot be acknowledged now is tried again with the next answer, where a failure is dealt with. */
static void feed_acknowledge(struct input *input, const struct source_position *position)
{
    struct feed *feed = input->own;
    if (feed->is_renewed && position->counts.offset <= feed->renewed_at) /* it is in the old stream */
        return;
    sscanf(position->token, "%47s", feed->owed_id);
    if (feed->stream)
        settle_acknowledgements(feed, &(struct error){0});
}

/* While the server is away, the last figure stands. The next poll connects again, and says what is wrong. */
static struct source_lag feed_lag(struct input *input)
{
    struct feed *feed = input->own;
    struct stream_extent extent;
    if (!feed->stream)
        return (struct source_lag){.entries = feed->lag};
    if (stream_measure(feed->stream, &extent, &(struct error){0}))
        disconnect(feed);
    else if (!stream_id_is_after(extent.last_id, feed->place.id))
        feed->lag = 0;
    else if (feed->place.is_counted && extent.added > feed->place.count)
        feed->lag = min_size(extent.length, extent.added - feed->place.count);
    else
        feed->lag = extent.length; /* which is the most that it can be */
    return (struct source_lag){.entries = feed->lag};
}

const struct source_type redis_stream_source = {
    .name = "redis_stream",
    .summary = "reads a Redis Stream, settles repeated ids and finds each record's terms",
    .options = options,
    .settings_size = sizeof(struct settings),
    .open = feed_open,
    .seek = feed_seek,
    .poll = feed_poll,
    .advance = feed_advance,
    .position = feed_position,
    .descriptor = feed_descriptor,
    .acknowledge = feed_acknowledge,
    .awaits_disk = true,
    .lag = feed_lag,
};
