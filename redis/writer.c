#include "redis/writer.h"

#include <stdlib.h>

#include "common/base/numbers.h"
#include "common/text/text.h"
#include "redis/connection.h"
#include "redis/writes.h"

#define SEND_BYTES ((size_t)256 << 10)

int writer_require_vacant(struct store *store, struct error *error)
{
    for (enum key key = 0; key < KEY_COUNT; key++) {
        /* A run that was refused leaves its epoch, and a reader of the events may make their stream. */
        redisReply *reply =
            connection_command(store, error, key == KEY_META ? "HLEN %s" : "EXISTS %s", store->keys[key]);
        bool is_taken = reply && reply->integer > (key == KEY_META || key == KEY_EVENTS);
        if (reply_discard(reply))
            return -1;
        if (is_taken)
            return error_set(error, STATUS_USAGE,
                             "Redis at %s has a key %s that is not doppel's; choose another --name",
                             store->address.shown, store->keys[key]);
    }
    return 0;
}

static int refuse_fenced(const struct store *store, struct error *error)
{
    return error_set(error, STATUS_FAILED,
                     "something else has changed or removed \"%s\" in Redis at %s, so this run stops",
                     store->name, store->address.shown);
}

static int watch_epoch(struct store *store, uint64_t epoch, struct error *error)
{
    redisAppendCommand(store->context, "WATCH %s", store->keys[KEY_META]);
    redisAppendCommand(store->context, "HGET %s epoch", store->keys[KEY_META]);
    if (reply_discard(connection_reply(store, error)))
        return -1;
    redisReply *reply = connection_reply(store, error);
    uint64_t stored;
    bool current = reply && reply->str && text_to_u64(reply->str, &stored) && stored == epoch;
    if (reply_discard(reply))
        return -1;
    return current ? 0 : refuse_fenced(store, error);
}

/* A large transaction leaves a little at a time, so that the client holds no second copy of it. */
static void queue_command(struct store *store, const struct written *command, size_t *unsent)
{
    const char *verb = write_verb_name(command->verb), *key = store->keys[command->key];
    char *start = memory_format("*%u\r\n$%zu\r\n%s\r\n$%zu\r\n%s\r\n", command->argument_count + 2,
                                strlen(verb), verb, strlen(key), key);
    redisAppendFormattedCommand(store->context, start, strlen(start));
    free(start);
    for (size_t done = 0, size; done < command->size; done += size) {
        size = min_size(SEND_BYTES, command->size - done);
        redisAppendFormattedCommand(store->context, command->arguments + done, size);
        /* A failure stays in the context, for the first reply to report. */
        if ((*unsent += size) >= SEND_BYTES) {
            connection_send(store);
            *unsent = 0;
        }
    }
}

int writer_commit(struct store *store, uint64_t epoch, const struct buffer *writes, struct error *error)
{
    if (connection_refresh(store, error) || watch_epoch(store, epoch, error))
        return -1;
    redisAppendCommand(store->context, "MULTI");
    size_t replies = 1, unsent = 0;
    struct written command;
    for (size_t offset = 0; writes_next(writes, &offset, &command); replies++)
        queue_command(store, &command, &unsent);
    redisAppendCommand(store->context, "EXEC");

    for (; replies; replies--)
        if (reply_discard(connection_reply(store, error)))
            return -1;
    redisReply *reply = connection_reply(store, error);
    bool applied = reply && reply->type == REDIS_REPLY_ARRAY;
    if (reply_discard(reply))
        return -1;
    if (!applied)
        return refuse_fenced(store, error);
    /* Redis writes its append-only file just before it replies, and replies even if that failed. From then on
     * it refuses a PING, which must therefore not be sent before the reply has come. */
    return reply_discard(connection_command(store, error, "PING"));
}
