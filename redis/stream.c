#include "redis/stream.h"

#include <stdio.h>

#include "common/containers/array.h"
#include "redis/connection.h"

#define ENTRIES_PER_REQUEST 2048
#define BLOCK_MILLISECONDS 5000

struct stream {
    struct store *reader, *acknowledger; /* two connections, since the first is mostly blocked */
    const char *key, *group, *consumer;
    char cursor[STREAM_ID_SIZE]; /* the last pending entry read; ">" once there are no more of those */
};

struct stream *stream_open(const struct redis_address *address, const char *key, const char *group,
                           const char *consumer, const char *after, struct error *error)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    *stream = (struct stream){.key = key, .group = group, .consumer = consumer};
    snprintf(stream->cursor, sizeof stream->cursor, "%s", after);
    if ((stream->reader = store_open(address, "", error)) &&
        (stream->acknowledger = store_open(address, "", error)) &&
        (!reply_discard(
             connection_command(stream->reader, error, "XGROUP CREATE %s %s 0 MKSTREAM", key, group)) ||
         strstr(error->message, "BUSYGROUP")))
        return stream;
    stream_close(stream);
    return NULL;
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    store_close(stream->reader);
    store_close(stream->acknowledger);
    free(stream);
}

int stream_request(struct stream *stream, struct error *error)
{
    redisContext *context = stream->reader->context;
    redisAppendCommand(context, "XREADGROUP GROUP %s %s COUNT %d BLOCK %d STREAMS %s %s", stream->group,
                       stream->consumer, ENTRIES_PER_REQUEST, BLOCK_MILLISECONDS, stream->key,
                       stream->cursor);
    for (int done = 0; !done;)
        if (redisBufferWrite(context, &done) != REDIS_OK)
            return reply_discard(connection_reply(stream->reader, error)); /* which words the failure */
    return 0;
}

int stream_descriptor(const struct stream *stream)
{
    return stream->reader->context->fd;
}

int stream_receive(struct stream *stream, void (*visit)(void *context, const struct stream_entry *entry),
                   void *context, struct error *error)
{
    redisReply *reply = connection_reply(stream->reader, error);
    if (!reply)
        return -1;
    /* [[key, [[id, [name, value, ...]], ...]]], or nil after the wait */
    const redisReply *entries = reply->elements ? reply->element[0]->element[1] : reply;
    ARRAY(struct stream_field) fields = {0};
    for (size_t i = 0; i < entries->elements; i++) {
        const redisReply *id = entries->element[i]->element[0], *body = entries->element[i]->element[1];
        fields.count = 0;
        for (size_t at = 0; at + 1 < body->elements; at += 2)
            array_push(&fields, {body->element[at]->str, body->element[at + 1]->str, body->element[at]->len,
                                 body->element[at + 1]->len});
        visit(context, &(struct stream_entry){id->str, *stream->cursor != '>', fields.count, fields.items});
        if (*stream->cursor != '>')
            snprintf(stream->cursor, sizeof stream->cursor, "%s", id->str);
    }
    if (!entries->elements)
        snprintf(stream->cursor, sizeof stream->cursor, ">");
    array_free(&fields);
    freeReplyObject(reply);
    return 0;
}

int stream_acknowledge(struct stream *stream, const char *const *ids, size_t count, struct error *error)
{
    return reply_discard(connection_command_with(
        stream->acknowledger, (const char *[]){"XACK", stream->key, stream->group, NULL}, ids, count, error));
}

bool stream_id_is_after(const char *id, const char *other)
{
    return strverscmp(id, other) > 0; /* "MILLISECONDS-SEQUENCE": two numbers */
}
