/* Reading a Redis Stream as one consumer of a group, without ever blocking for entries. */
#pragma once

#include "redis/store.h"

#define STREAM_ID_SIZE 48

struct stream_entry {
    const char *id;
    bool is_pending;    /* it has been delivered before */
    size_t field_count; /* 0 for one that was trimmed away while it was pending */
    const struct stream_field {
        const char *name, *value;
        size_t name_length, value_length;
    } * fields;
};

struct stream;

/* Makes the group if need be, to read from the stream's start. The entries that this consumer has left
 * pending come first, those after the id `after` ("0" for all). The names must outlive the stream. */
struct stream *stream_open(const struct redis_address *address, const char *key, const char *group,
                           const char *consumer, const char *after, struct error *error);
void stream_close(struct stream *stream);

/* Asks for entries. The answer comes within a few seconds, even if there are none: when the descriptor is
 * readable, receive it. */
int stream_request(struct stream *stream, struct error *error);
int stream_descriptor(const struct stream *stream);
int stream_receive(struct stream *stream, void (*visit)(void *context, const struct stream_entry *entry),
                   void *context, struct error *error);

int stream_acknowledge(struct stream *stream, const char *const *ids, size_t count, struct error *error);

bool stream_id_is_after(const char *id, const char *other);
