/* The state of the spout's process, and the jobs that its loop (role_spout.c) hands out. */
#pragma once

#include "runtime/worker/roles.h"
#include "spout/spout.h"

#define COMMIT_POLL_MILLISECONDS 5

struct feeder {
    const struct child *child;
    struct spout *spout;
    struct batch batch;
    struct tracer tracer;
    bool is_flushed;
    bool must_end_rebuild; /* its stable ids are yet to be settled */
    bool has_removed;      /* since the bolts last began with an empty memory */
    double waited_seconds, sent_at, lag_due_at;
    uint64_t questions_sent;
    double attentive_until;
    enum spout_order order; /* the last that was given */
    uint64_t last_fed;      /* the number of the last batch that was no question */
    uint64_t dead;          /* as in struct state, with the batches that are on their way */
};

/* Counts the batch, sends it to the bolts, and begins the next one. */
int feeder_send(struct feeder *feeder, struct error *error);

/* Returns once every batch that it has sent is committed, and answered if it was a question. */
void feeder_await_commits(const struct feeder *feeder);

/* Whether a question waits in the question slot, and the spout is ready for it. */
bool feeder_has_question(const struct feeder *feeder);
/* Fills the batch with that question. */
enum spout_result feeder_take_question(struct feeder *feeder, struct error *error);

bool feeder_should_compact(const struct feeder *feeder);
/* The supervisor compacts the state once all is committed. Then every process drops what it remembers of the
 * records, and they are replayed as at the start. */
int feeder_await_compaction(struct feeder *feeder, struct error *error);
