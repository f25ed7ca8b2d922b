#include "redis/claim.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/log.h"
#include "redis/connection.h"

/* Redis needs a moment to notice that a killed writer's connection has closed. */
#define CLAIM_TRIES 10
#define QUIET_TRIES 20 /* before it says that it is waiting */
#define CLAIM_PAUSE_MICROSECONDS 50000

/* Each takes the state's name and its database. Release 0.1.0 knew only the first, and counted its
 * subscribers. Later writers subscribe to the second as well, so the difference is the number of old ones. */
#define ALL_WRITERS "%s:writer:%d"
#define NEW_WRITERS "%s:writer:%d:epochs"
#define EPOCH_WRITER "%s:writer:%d:%s:%" PRIu64 /* "run" or "brief", and the epoch */

enum holder {
    HOLDER_UNKNOWN = -1,
    HOLDER_NONE,
    HOLDER_BRIEF,
    HOLDER_RUN,
};

static int refuse_eviction(struct store *store, struct error *error)
{
    redisReply *info = connection_command(store, error, "INFO memory");
    if (!info)
        return -1;
    const char *policy = info->str ? strstr(info->str, "maxmemory_policy:") : NULL;
    int result = 0;
    /* A volatile policy evicts only keys that have a lifetime, and doppel gives none of its keys one. */
    if (policy && strncmp(policy += strlen("maxmemory_policy:"), "noeviction", strlen("noeviction")) &&
        strncmp(policy, "volatile-", strlen("volatile-")))
        result = error_set(error, STATUS_USAGE,
                           "Redis at %s may evict keys, and records with them (its maxmemory-policy is "
                           "%.*s); set it to noeviction, or to a volatile-* policy",
                           store->address.shown, (int)strcspn(policy, "\r\n"), policy);
    freeReplyObject(info);
    return result;
}

static enum holder find_holder(const struct claim *claim, struct store *store, uint64_t epoch,
                               struct error *error)
{
    const char *name = store->name;
    int database = store->address.database;
    redisReply *reply = connection_command(
        store, error, "PUBSUB NUMSUB " ALL_WRITERS " " NEW_WRITERS " " EPOCH_WRITER " " EPOCH_WRITER, name,
        database, name, database, name, database, "run", epoch, name, database, "brief", epoch);
    long long counts[4] = {0};
    for (size_t i = 0; reply && i < 4 && 2 * i + 1 < reply->elements; i++)
        counts[i] = reply->element[2 * i + 1]->integer;
    if (reply_discard(reply))
        return HOLDER_UNKNOWN;
    if (counts[0] > counts[1])
        return HOLDER_RUN;
    if (epoch == claim->epoch || epoch == claim->unsure_epoch)
        return HOLDER_NONE;
    return counts[3] ? HOLDER_BRIEF : counts[2] ? HOLDER_RUN : HOLDER_NONE;
}

/* If the holder's machine no longer knows the connection, it answers this message with a reset, and Redis
 * drops the subscription now instead of minutes later. A live holder ignores it. */
static void probe_holder(struct store *store)
{
    reply_discard(connection_command(store, &(struct error){0}, "PUBLISH " NEW_WRITERS " probe", store->name,
                                     store->address.database));
}

static int subscribe(struct claim *claim, const struct store *store, uint64_t epoch, struct error *error)
{
    const char *name = store->name;
    int database = store->address.database;
    bool failed = !(claim->holder = store_open(&store->address, name, error)) ||
                  reply_discard(connection_command(
                      claim->holder, error, "SUBSCRIBE " EPOCH_WRITER " " ALL_WRITERS " " NEW_WRITERS, name,
                      database, claim->is_brief ? "brief" : "run", epoch, name, database, name, database));
    return failed ? -1 : 0;
}

/* The meta key is being watched, so of several that try at once, only one raises the epoch. */
static int raise_epoch(struct claim *claim, struct store *store, uint64_t epoch, struct error *error)
{
    if (subscribe(claim, store, epoch, error))
        return -1;
    redisAppendCommand(store->context, "MULTI");
    redisAppendCommand(store->context, "HINCRBY %s epoch 1", store->keys[KEY_META]);
    redisAppendCommand(store->context, "EXEC");
    redisReply *reply = NULL;
    for (int i = 0; i < 3; i++) {
        reply_discard(reply);
        if (!(reply = connection_reply(store, error))) {
            claim->unsure_epoch = store->context->err ? epoch : claim->unsure_epoch;
            return -1;
        }
    }
    if (reply->type == REDIS_REPLY_ARRAY)
        claim->epoch = epoch;
    else
        claim_release(claim);
    return reply_discard(reply);
}

int claim_take(struct claim *claim, struct store *store, struct error *error)
{
    claim_release(claim);
    if (refuse_eviction(store, error))
        return -1;
    for (int tries = 0, refusals = 0; refusals < CLAIM_TRIES; tries++, usleep(CLAIM_PAUSE_MICROSECONDS)) {
        uint64_t epoch;
        if ((tries && reply_discard(connection_command(store, error, "UNWATCH"))) ||
            reply_discard(connection_command(store, error, "WATCH %s", store->keys[KEY_META])) ||
            store_hash_get_number(store, KEY_META, "epoch", &epoch, error))
            return -1;
        enum holder holder = find_holder(claim, store, epoch, error);
        if (holder == HOLDER_UNKNOWN ||
            (holder == HOLDER_NONE && raise_epoch(claim, store, epoch + 1, error)))
            return -1;
        if (claim->holder)
            return 0;
        refusals = holder == HOLDER_RUN ? refusals + 1 : 0;
        if (tries % QUIET_TRIES == 1)
            probe_holder(store);
        if (tries == QUIET_TRIES)
            log_info("waiting for another command to finish with the state \"%s\"", store->name);
    }
    claim->was_refused = true;
    return error_set(error, STATUS_USAGE,
                     "another doppel is writing to \"%s\" in Redis at %s; stop it, or choose another --name",
                     store->name, store->address.shown);
}

void claim_release(struct claim *claim)
{
    store_close(claim->holder);
    claim->holder = NULL;
    claim->awaits_pong = false;
}

int claim_descriptor(const struct claim *claim)
{
    return claim->holder ? claim->holder->context->fd : -1;
}

int claim_check(struct claim *claim, struct error *error)
{
    while (claim->holder && !reply_discard(connection_poll(claim->holder)))
        claim->awaits_pong = false;
    if (!claim->holder || !claim->holder->context->err)
        return 0;
    return error_set(error, STATUS_RETRY, "lost the connection to Redis at %s", claim->holder->address.shown);
}

void claim_ping(struct claim *claim)
{
    if (!claim->holder || claim->awaits_pong)
        return;
    redisAppendCommand(claim->holder->context, "PING");
    claim->awaits_pong = connection_send(claim->holder);
}
