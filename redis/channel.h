/* Messages between machines that share nothing but a state's Redis. They go by PUBLISH, so nothing of them is
 * stored. A topic's channel lies among those of claim.h, and so needs no further permission. */
#pragma once

#include "redis/store.h"

/* A second connection to the store's state, which from now on can only receive. */
struct store *channel_listen(const struct store *store, const char *topic, struct error *error);

/* Readable when it is worth calling channel_receive again, after that has found nothing. */
int channel_descriptor(const struct store *listener);

/* Never waits. Replaces `message` with the next one, or with nothing if none has come. */
int channel_receive(struct store *listener, struct buffer *message, struct error *error);

int channel_publish(struct store *store, const char *topic, const char *message, bool *was_heard,
                    struct error *error);
