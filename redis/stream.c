#include "redis/stream.h"

#include <stdio.h>

#include "common/base/numbers.h"
#include "common/containers/array.h"
#include "common/containers/hash.h"
#include "redis/connection.h"

#define ENTRIES_PER_REQUEST 2048
#define BLOCK_MILLISECONDS 500
/* The spout can do nothing else while it waits for a reply, so it does not wait as long as others do. */
static const struct timeval REPLY_TIMEOUT = {.tv_sec = 10};

struct stream {
    struct store *reader, *keeper; /* the first is mostly blocked, so the second takes every other command */
    struct stream_names names;
    redisReply *received; /* [[key, [[id, [name, value, ...]], ...]]], or nil */
};

typedef ARRAY(const char *) word_array;

struct stream *stream_open(const struct redis_address *address, struct stream_names names,
                           struct error *error)
{
    struct stream *stream = memory_zeroed(1, sizeof *stream);
    stream->names = names;
    if (!(stream->reader = store_open(address, "", error)) ||
        !(stream->keeper = store_open(address, "", error))) {
        stream_close(stream);
        return NULL;
    }
    redisSetTimeout(stream->reader->context, REPLY_TIMEOUT);
    redisSetTimeout(stream->keeper->context, REPLY_TIMEOUT);
    return stream;
}

void stream_close(struct stream *stream)
{
    if (!stream)
        return;
    store_close(stream->reader);
    store_close(stream->keeper);
    reply_discard(stream->received);
    free(stream);
}

const char *stream_server(const struct stream *stream)
{
    return stream->reader->server;
}

/* Whether the failure was a refusal by the server that starts with these words. */
static bool was_answered(const struct error *error, const char *start)
{
    const char *answer = strstr(error->message, " answered \"");
    return answer && !strncmp(answer + strlen(" answered \""), start, strlen(start));
}

static uint64_t digest_of(const redisReply *fields)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < fields->elements; i++)
        digest = mix_u64(digest + hash_bytes(fields->element[i]->str, fields->element[i]->len));
    return digest;
}

int stream_measure(struct stream *stream, struct stream_extent *extent, struct error *error)
{
    *extent = (struct stream_extent){.last_id = STREAM_START};
    redisReply *reply = connection_command(stream->keeper, error, "XINFO STREAM %s", stream->names.key);
    if (!reply)
        return was_answered(error, "ERR no such key") ? 0 : -1;
    for (size_t i = 0; i + 1 < reply->elements; i += 2) {
        const char *name = reply->element[i]->str;
        const redisReply *value = reply->element[i + 1];
        if (!strcmp(name, "length")) { /* which comes first */
            extent->added = extent->length = (uint64_t)value->integer;
        } else if (!strcmp(name, "entries-added")) {
            extent->added = (uint64_t)value->integer;
            extent->counts_added = true;
        } else if (!strcmp(name, "last-generated-id")) {
            snprintf(extent->last_id, sizeof extent->last_id, "%s", value->str);
        } else if (!strcmp(name, "first-entry") && value->elements) {
            snprintf(extent->first_id, sizeof extent->first_id, "%s", value->element[0]->str);
            extent->first_digest = digest_of(value->element[1]);
        }
    }
    return reply_discard(reply);
}

int stream_request(struct stream *stream, const char *after, struct error *error)
{
    redisAppendCommand(stream->reader->context, "XREAD COUNT %d BLOCK %d STREAMS %s %s", ENTRIES_PER_REQUEST,
                       BLOCK_MILLISECONDS, stream->names.key, after);
    if (connection_send(stream->reader))
        return 0;
    return reply_discard(connection_reply(stream->reader, error)); /* to word the failure */
}

int stream_descriptor(const struct stream *stream)
{
    return stream->reader->context->fd;
}

static const redisReply *entries_of(const struct stream *stream)
{
    return stream->received->elements ? stream->received->element[0]->element[1] : stream->received;
}

int stream_receive(struct stream *stream, size_t *count, struct error *error)
{
    reply_discard(stream->received);
    stream->received = connection_reply(stream->reader, error);
    *count = stream->received ? entries_of(stream)->elements : 0;
    return stream->received ? 0 : -1;
}

const char *stream_entry_id(const struct stream *stream, size_t entry)
{
    return entries_of(stream)->element[entry]->element[0]->str;
}

bool stream_entry_field(const struct stream *stream, size_t entry, size_t number, struct stream_field *field)
{
    const redisReply *body = entries_of(stream)->element[entry]->element[1];
    if (2 * number + 1 >= body->elements)
        return false;
    const redisReply *name = body->element[2 * number], *value = body->element[2 * number + 1];
    *field = (struct stream_field){name->str, value->str, name->len, value->len};
    return true;
}

/* A group can be missing only because the server was too full to make it, or because it has just been
 * deleted. The reader sees to both. */
static int excuse(const struct error *error)
{
    return was_answered(error, "OOM") || was_answered(error, "NOGROUP") ||
                   was_answered(error, "ERR The XGROUP subcommand requires the key")
               ? 0
               : -1;
}

int stream_make_group(struct stream *stream, const char *id, enum group_outcome *outcome, struct error *error)
{
    *outcome = GROUP_REFUSED;
    if (!stream->names.group)
        return 0;
    if (!reply_discard(connection_command(stream->keeper, error, "XGROUP CREATE %s %s %s MKSTREAM",
                                          stream->names.key, stream->names.group, id)))
        *outcome = GROUP_MADE;
    else if (was_answered(error, "BUSYGROUP"))
        *outcome = GROUP_EXISTED;
    return *outcome == GROUP_REFUSED ? excuse(error) : 0;
}

int stream_has_group(struct stream *stream, bool *has_group, struct error *error)
{
    *has_group = !reply_discard(
        connection_command(stream->keeper, error, "XPENDING %s %s", stream->names.key, stream->names.group));
    return *has_group || was_answered(error, "NOGROUP") ? 0 : -1;
}

static int send_with(struct stream *stream, const char *const *start, word_array *more, struct error *error)
{
    int result =
        reply_discard(connection_command_with(stream->keeper, start, more->items, more->count, error));
    array_free(more);
    return result;
}

static int claim_entries(struct stream *stream, struct error *error)
{
    const struct stream_names *names = &stream->names;
    word_array words = {0};
    for (size_t entry = 0; entry < entries_of(stream)->elements; entry++)
        array_push(&words, stream_entry_id(stream, entry));
    array_push(&words, "FORCE");
    array_push(&words, "JUSTID");
    return send_with(stream, (const char *[]){"XCLAIM", names->key, names->group, names->consumer, "0", NULL},
                     &words, error);
}

int stream_claim(struct stream *stream, const uint64_t *entries_read, struct error *error)
{
    const struct stream_names *names = &stream->names;
    size_t count = entries_of(stream)->elements;
    if (!names->group || !count)
        return 0;
    if (claim_entries(stream, error))
        return excuse(error);
    const char *format = entries_read ? "XGROUP SETID %s %s %s ENTRIESREAD %llu" : "XGROUP SETID %s %s %s";
    redisReply *reply = connection_command(stream->keeper, error, format, names->key, names->group,
                                           stream_entry_id(stream, count - 1),
                                           (unsigned long long)(entries_read ? *entries_read : 0));
    return reply ? reply_discard(reply) : excuse(error);
}

int stream_acknowledge(struct stream *stream, const char *last_id, struct error *error)
{
    const struct stream_names *names = &stream->names;
    for (size_t count = ENTRIES_PER_REQUEST; names->group && count == ENTRIES_PER_REQUEST;) {
        redisReply *pending = connection_command(stream->keeper, error, "XPENDING %s %s - %s %d", names->key,
                                                 names->group, last_id, ENTRIES_PER_REQUEST);
        if (!pending)
            return excuse(error);
        word_array ids = {0};
        for (count = 0; count < pending->elements; count++)
            array_push(&ids, pending->element[count]->element[0]->str);
        bool failed =
            count && send_with(stream, (const char *[]){"XACK", names->key, names->group, NULL}, &ids, error);
        reply_discard(pending);
        if (failed)
            return excuse(error);
    }
    return 0;
}

bool stream_id_is_after(const char *id, const char *other)
{
    return strverscmp(id, other) > 0; /* "MILLISECONDS-SEQUENCE": two numbers */
}
