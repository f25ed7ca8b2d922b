#include "spout/sources/stream_feed.h"

#include <stdio.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "formats/row.h"
#include "redis/stream.h"

#define RETRY_SECONDS 0.5
/* A request is answered within seconds, so a longer silence is a connection that has died unannounced. */
#define SILENCE_SECONDS 60
#define OVERSIZED_START_BYTES 1024

struct stream_feed {
    struct stream_source source;
    struct redis_address address;
    struct spool *spool;
    struct stream *stream; /* NULL while the server is away */
    bool is_requested;
    double requested_at, lost_at, retry_at;
    char last_id[STREAM_ID_SIZE], committed_id[STREAM_ID_SIZE];

    struct buffer lines; /* read, and waiting for room in the spool */
    size_t lines_spooled;
    uint64_t offset; /* in the spool, of the end of `lines` */
    ARRAY(struct receipt {
        uint64_t offset;
        char id[STREAM_ID_SIZE];
    }) receipts;
};

static int connect_stream(struct stream_feed *feed, struct error *error)
{
    const struct stream_source *source = &feed->source;
    feed->is_requested = false;
    feed->stream =
        stream_open(&feed->address, source->key, source->group, source->consumer, feed->last_id, error);
    return feed->stream ? 0 : error_wrap(error, "stream %s", source->key);
}

struct stream_feed *stream_feed_open(const struct stream_source *source, struct spool *spool,
                                     struct error *error)
{
    struct stream_feed *feed = memory_zeroed(1, sizeof *feed);
    *feed = (struct stream_feed){.source = *source, .spool = spool, .last_id = "0"};
    if (!redis_address_parse(&feed->address, source->url, error) && !connect_stream(feed, error))
        return feed;
    stream_feed_close(feed);
    return NULL;
}

void stream_feed_close(struct stream_feed *feed)
{
    if (!feed)
        return;
    stream_close(feed->stream);
    buffer_free(&feed->lines);
    array_free(&feed->receipts);
    free(feed);
}

void stream_feed_resume(struct stream_feed *feed, const char *committed_id)
{
    snprintf(feed->committed_id, sizeof feed->committed_id, "%s", committed_id);
}

/* Bytes that are not UTF-8 go through, so that the reader rejects the row and keeps its text. */
static void append_string(struct buffer *line, const char *text, size_t length)
{
    buffer_append_byte(line, '"');
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ')
            buffer_format(line, "\\u%04x", text[i]);
        else if (text[i] == '"' || text[i] == '\\')
            buffer_format(line, "\\%c", text[i]);
        else
            buffer_append_byte(line, text[i]);
    }
    buffer_append_byte(line, '"');
}

static void append_fields(struct stream_feed *feed, const struct stream_entry *entry, bool ids)
{
    for (const struct stream_field *field = entry->fields; field < entry->fields + entry->field_count;
         field++) {
        if (ids != !strcmp(field->name, feed->source.id_column))
            continue;
        append_string(&feed->lines, field->name, field->name_length);
        buffer_append_byte(&feed->lines, ':');
        append_string(&feed->lines, field->value, field->value_length);
        buffer_append_byte(&feed->lines, ',');
    }
}

static void append_line(struct stream_feed *feed, const struct stream_entry *entry)
{
    struct buffer *lines = &feed->lines;
    size_t start = lines->size;
    buffer_format(lines, "%s {", entry->id);
    if (feed->source.lends_ids)
        buffer_format(lines, "\"%s\":\"%s\",", feed->source.id_column, entry->id);
    /* The id first, so that a row that is rejected further on can still be found and erased. */
    append_fields(feed, entry, true);
    append_fields(feed, entry, false);
    lines->bytes[lines->size - 1] = '}';
    /* Whole, it would stop every run that met it. Cut, it is a row to reject. */
    if (lines->size - start > ROW_MOST_BYTES) {
        log_warning("stream %s: entry %s is over the limit of %zu MB, and is rejected", feed->source.key,
                    entry->id, ROW_MOST_BYTES >> 20);
        lines->size = start + OVERSIZED_START_BYTES;
    }
    buffer_append_byte(lines, '\n');
    feed->offset += lines->size - start;
}

static void take_entry(void *context, const struct stream_entry *entry)
{
    struct stream_feed *feed = context;
    bool is_committed = entry->is_pending && !stream_id_is_after(entry->id, feed->committed_id);
    if (!is_committed && entry->field_count)
        append_line(feed, entry);
    else if (!is_committed)
        log_warning("stream %s: entry %s was trimmed away before it could be committed, and is lost",
                    feed->source.key, entry->id);
    struct receipt *receipt = array_extend(&feed->receipts, 1);
    receipt->offset = feed->offset;
    snprintf(receipt->id, sizeof receipt->id, "%s", entry->id);
    memcpy(feed->last_id, receipt->id, sizeof receipt->id);
}

static void spool_lines(struct stream_feed *feed)
{
    for (size_t size = 1; size && feed->lines_spooled < feed->lines.size; feed->lines_spooled += size) {
        char *room = spool_room(feed->spool, &size);
        size = min_size(size, feed->lines.size - feed->lines_spooled);
        memcpy(room, feed->lines.bytes + feed->lines_spooled, size);
        spool_written(feed->spool, size);
    }
    if (feed->lines_spooled == feed->lines.size)
        feed->lines.size = feed->lines_spooled = 0;
}

static bool is_open(const struct stream_feed *feed)
{
    return spool_end(feed->spool) == TEXT_OPEN;
}

static bool awaits_answer(const struct stream_feed *feed)
{
    return feed->is_requested && clock_seconds() - feed->requested_at < SILENCE_SECONDS;
}

int stream_feed_descriptor(const struct stream_feed *feed)
{
    return is_open(feed) && feed->is_requested ? stream_descriptor(feed->stream) : -1;
}

bool stream_feed_has_backlog(const struct stream_feed *feed)
{
    return is_open(feed) && !awaits_answer(feed);
}

static int exchange(struct stream_feed *feed, struct error *error)
{
    if (!feed->stream && connect_stream(feed, error))
        return -1;
    if (feed->is_requested && stream_receive(feed->stream, take_entry, feed, error))
        return -1;
    spool_lines(feed);
    feed->is_requested = !feed->lines.size;
    feed->requested_at = clock_seconds();
    return feed->is_requested ? stream_request(feed->stream, error) : 0;
}

static void note_loss(struct stream_feed *feed, const struct error *error)
{
    if (feed->stream) {
        feed->lost_at = clock_seconds();
        log_warning("stream %s: %s; waiting up to %g s for it", feed->source.key, error->message,
                    feed->source.patience);
    }
    stream_close(feed->stream);
    feed->stream = NULL;
    feed->is_requested = false;
    feed->retry_at = clock_seconds() + RETRY_SECONDS;
}

int stream_feed_pump(struct stream_feed *feed, struct error *error)
{
    if (clock_seconds() < feed->retry_at || !exchange(feed, error))
        return 0;
    if (error->status != STATUS_RETRY)
        return -1;
    note_loss(feed, error);
    if (clock_seconds() - feed->lost_at <= feed->source.patience)
        return 0;
    error->status = STATUS_FAILED;
    return error_wrap(error, "gave up waiting for the stream");
}

void stream_feed_acknowledge(struct stream_feed *feed, uint64_t offset)
{
    ARRAY(const char *) ids = {0};
    struct receipt *receipts = feed->receipts.items;
    while (feed->stream && ids.count < feed->receipts.count && receipts[ids.count].offset <= offset)
        array_push(&ids, receipts[ids.count].id);
    struct error error;
    if (ids.count && stream_acknowledge(feed->stream, ids.items, ids.count, &error))
        note_loss(feed, &error);
    else if (ids.count)
        memmove(receipts, receipts + ids.count, (feed->receipts.count -= ids.count) * sizeof *receipts);
    array_free(&ids);
}
