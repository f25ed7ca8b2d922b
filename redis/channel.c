#include "redis/channel.h"

#include "redis/connection.h"

#define CHANNEL "%s:writer:%d:%s" /* the state's name, its database, and the topic */

struct store *channel_listen(const struct store *store, const char *topic, struct error *error)
{
    struct store *listener = store_open(&store->address, store->name, error);
    if (!listener || !reply_discard(connection_command(listener, error, "SUBSCRIBE " CHANNEL, store->name,
                                                       store->address.database, topic)))
        return listener;
    store_close(listener);
    return NULL;
}

int channel_descriptor(const struct store *listener)
{
    return listener->context->fd;
}

int channel_receive(struct store *listener, struct buffer *message, struct error *error)
{
    redisContext *context = listener->context;
    redisReply *reply = connection_poll(listener);
    message->size = 0;
    if (reply && reply->elements == 3) /* "message", the channel, and the text */
        buffer_append(message, reply->element[2]->str, reply->element[2]->len);
    reply_discard(reply);
    return context->err ? error_set(error, STATUS_RETRY, "lost the connection to Redis at %s: %s",
                                    listener->address.shown, context->errstr)
                        : 0;
}

int channel_publish(struct store *store, const char *topic, const char *message, bool *was_heard,
                    struct error *error)
{
    redisReply *reply = connection_command(store, error, "PUBLISH " CHANNEL " %s", store->name,
                                           store->address.database, topic, message);
    *was_heard = reply && reply->integer;
    return reply_discard(reply);
}
