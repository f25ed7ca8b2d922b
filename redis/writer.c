#include "redis/writer.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/text/text.h"
#include "redis/connection.h"
#include "redis/writes.h"

/* Redis needs a moment to notice that a killed writer's connection has closed. */
#define CLAIM_TRIES 10
#define CLAIM_PAUSE_MICROSECONDS 50000

static int refuse_eviction(struct store *store, struct error *error)
{
    redisReply *info = connection_command(store, error, "INFO memory");
    if (!info)
        return -1;
    const char *policy = info->str ? strstr(info->str, "maxmemory_policy:") : NULL;
    int result = 0;
    if (policy && strncmp(policy += strlen("maxmemory_policy:"), "noeviction", strlen("noeviction")))
        result = error_set(error, STATUS_USAGE,
                           "Redis at %s may evict keys, and records with them (its maxmemory-policy is "
                           "%.*s); set it to noeviction",
                           store->address.shown, (int)strcspn(policy, "\r\n"), policy);
    freeReplyObject(info);
    return result;
}

/* The claim is a subscription: unlike a key with a lifetime, it ends the moment its holder does. */
static int subscribe_alone(struct store *store, struct store *claim, struct error *error)
{
    const int database = store->address.database;
    if (reply_discard(connection_command(claim, error, "SUBSCRIBE %s:writer:%d", store->name, database)))
        return -1;
    for (int tries = 0; tries < CLAIM_TRIES; tries++, usleep(CLAIM_PAUSE_MICROSECONDS)) {
        redisReply *reply =
            connection_command(store, error, "PUBSUB NUMSUB %s:writer:%d", store->name, database);
        bool alone = reply && reply->elements == 2 && reply->element[1]->integer <= 1;
        if (reply_discard(reply))
            return -1;
        if (alone)
            return 0;
    }
    return error_set(error, STATUS_USAGE,
                     "another doppel is writing to \"%s\" in Redis at %s; stop it, or choose another --name",
                     store->name, store->address.shown);
}

struct store *writer_claim(struct store *store, struct error *error)
{
    struct store *claim =
        refuse_eviction(store, error) ? NULL : store_open(&store->address, store->name, error);
    if (claim && !subscribe_alone(store, claim, error))
        return claim;
    store_close(claim);
    return NULL;
}

int writer_claim_descriptor(const struct store *claim)
{
    return claim->context->fd;
}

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

int writer_begin_epoch(struct store *store, uint64_t *epoch, struct error *error)
{
    redisReply *reply = connection_command(store, error, "HINCRBY %s epoch 1", store->keys[KEY_META]);
    if (reply)
        *epoch = (uint64_t)reply->integer;
    return reply_discard(reply);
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

static void queue_command(struct store *store, const struct written *command)
{
    const char *verb = write_verb_name(command->verb), *key = store->keys[command->key];
    char *start = memory_format("*%u\r\n$%zu\r\n%s\r\n$%zu\r\n%s\r\n", command->argument_count + 2,
                                strlen(verb), verb, strlen(key), key);
    redisAppendFormattedCommand(store->context, start, strlen(start));
    redisAppendFormattedCommand(store->context, command->arguments, command->size);
    free(start);
}

int writer_commit(struct store *store, uint64_t epoch, const struct buffer *writes, struct error *error)
{
    if (connection_refresh(store, error) || watch_epoch(store, epoch, error))
        return -1;
    redisAppendCommand(store->context, "MULTI");
    size_t replies = 1;
    struct written command;
    for (size_t offset = 0; writes_next(writes, &offset, &command); replies++)
        queue_command(store, &command);
    redisAppendCommand(store->context, "EXEC");

    for (; replies; replies--)
        if (reply_discard(connection_reply(store, error)))
            return -1;
    redisReply *reply = connection_reply(store, error);
    bool applied = reply && reply->type == REDIS_REPLY_ARRAY;
    if (reply_discard(reply))
        return -1;
    return applied ? 0 : refuse_fenced(store, error);
}
