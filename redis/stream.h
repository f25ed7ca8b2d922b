/* The commands for reading a Redis Stream by position, and for showing the progress in a consumer group. */
#pragma once

#include "redis/store.h"

#define STREAM_ID_SIZE 48
#define STREAM_START "0-0"

/* The strings must outlive the stream. */
struct stream_names {
    const char *key;
    const char *group, *consumer; /* with no group, nothing is written to the server */
};

/* These strings end with a NUL, and may hold others. */
struct stream_field {
    const char *name, *value;
    size_t name_length, value_length;
};

/* What the server says of the stream. One that does not exist is empty. */
struct stream_extent {
    char first_id[STREAM_ID_SIZE]; /* of the first entry that it holds, or "" */
    uint64_t first_digest;         /* of that entry's fields */
    char last_id[STREAM_ID_SIZE];  /* the highest that it has ever held */
    uint64_t length;
    uint64_t added; /* how many entries it has ever had; before Redis 7, the same as `length` */
    bool counts_added;
};

struct stream;

struct stream *stream_open(const struct redis_address *address, struct stream_names names,
                           struct error *error);
void stream_close(struct stream *stream);

/* A word that tells this server process from any other. */
const char *stream_server(const struct stream *stream);
int stream_measure(struct stream *stream, struct stream_extent *extent, struct error *error);

/* Asks for the entries after an id. The answer comes within a second, even if there are none: receive it
 * once the descriptor is readable. The entries are good until the next are received. */
int stream_request(struct stream *stream, const char *after, struct error *error);
int stream_descriptor(const struct stream *stream);
int stream_receive(struct stream *stream, size_t *count, struct error *error);
const char *stream_entry_id(const struct stream *stream, size_t entry);
/* False if the entry has no more fields. */
bool stream_entry_field(const struct stream *stream, size_t entry, size_t number, struct stream_field *field);

/* The group. A server that is too full to keep it up is no failure, so that such a server can be drained. */

enum group_outcome {
    GROUP_EXISTED,
    GROUP_MADE,
    GROUP_REFUSED, /* for lack of memory; also if the stream's names have no group */
};

/* Makes it, and the stream, if need be. A new one stands after this id. */
int stream_make_group(struct stream *stream, const char *id, enum group_outcome *outcome,
                      struct error *error);
int stream_has_group(struct stream *stream, bool *has_group, struct error *error);
/* Shows the entries last received as pending. `*entries_read`, unless it is NULL, is how many the stream has
 * had up to the last of them, from which Redis works out the group's lag. */
int stream_claim(struct stream *stream, const uint64_t *entries_read, struct error *error);
/* Acknowledges all that are pending up to this id, whichever consumer has them. */
int stream_acknowledge(struct stream *stream, const char *last_id, struct error *error);

bool stream_id_is_after(const char *id, const char *other);
