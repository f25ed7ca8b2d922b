/* When the items of a list came, for their expiry: a Redis hash from a time to how many had come by then. */
#pragma once

#include "common/containers/array.h"
#include "redis/store.h"

/* The items below `end`, and not of an earlier arrival, had come by this time. */
struct arrival {
    int64_t time;
    uint32_t end;
};

struct arrivals {
    enum key key;
    ARRAY(struct arrival) list; /* the earliest first */
    size_t dropped;             /* so many at the start of the list */
    bool is_unwritten;          /* the last of the list */
};

/* Free them even after a failure. */
int arrivals_load(struct arrivals *arrivals, enum key key, struct store *store, struct error *error);
void arrivals_free(struct arrivals *arrivals);

/* Each is NULL if there is none. */
const struct arrival *arrivals_first(const struct arrivals *arrivals);
const struct arrival *arrivals_last(const struct arrivals *arrivals);

/* Notes that `end` items had come by `time`. A time before the last arrival's counts as that one's. */
void arrivals_add(struct arrivals *arrivals, int64_t time, uint32_t end);
/* Stores what arrivals_add has noted, if anything. */
void arrivals_write(struct arrivals *arrivals, struct buffer *writes);
void arrivals_drop_first(struct arrivals *arrivals, struct buffer *writes);
