/* The committer's side of the sinks: see common/sink.h. A run without some sink drops what waited for it. */
#pragma once

#include "common/containers/array.h"
#include "common/sink.h"
#include "redis/store.h"

/* Set the first three members, and leave the rest zeroed. */
struct outbox {
    struct store *store;
    const char *folder; /* of the private Redis's data, or NULL */
    ARRAY(struct outlet {
        const struct sink_type *type;
        struct sink sink;
        double delivered_at;
        bool is_away;     /* its events wait for a later run */
    }) outlets;           /* a position that is ahead of the stored one is kept */
    struct buffer events; /* a copy of KEY_OUTBOX */
    uint64_t end;         /* the position after them */
    bool expects_more;    /* another batch is under way, so a sink that pauses may wait for it */
};

/* Whether any run on the state has had this sink. */
int outbox_has_fed(struct store *store, const struct sink_type *type, bool *has_fed, struct error *error);

/* Loads the outbox and opens the sinks. Close it even after a failure. */
int outbox_open(struct outbox *outbox, struct error *error);
void outbox_close(struct outbox *outbox);

/* Adds to a transaction the new `events` and the sinks' positions, and drops what all have delivered. */
void outbox_write(struct outbox *outbox, const struct buffer *events, struct buffer *writes);

/* Call it once that transaction has been committed. */
int outbox_deliver(struct outbox *outbox, bool must_finish, struct error *error);

/* Whether the state has events that this sink has not delivered. It means nothing for a sink that was off. */
int outbox_has_waiting(struct store *store, const struct sink_type *type, bool *has_some,
                       struct error *error);
