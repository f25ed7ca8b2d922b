/* The spout's part in a compaction: it decides when one is due, and waits for it. */
#include <poll.h>

#include "redis/compaction.h"
#include "runtime/worker/feeder.h"

bool feeder_should_compact(const struct feeder *feeder)
{
    const struct run *run = feeder->child->run;
    return run->purpose == RUN_FEED && !run->shared->stopping && !run->shared->cannot_compact &&
           spout_is_restored(feeder->spout) &&
           compaction_is_due(spout_state(feeder->spout)->records, feeder->dead,
                             run->topology->config.compact_after);
}

int feeder_await_compaction(struct feeder *feeder, struct error *error)
{
    struct shared_status *shared = feeder->child->run->shared;
    feeder_await_commits(feeder);
    shared->is_compacting = true;
    for (wakeup_fd_signal(shared->supervisor_wakeup_fd); shared->is_compacting;
         poll(NULL, 0, COMMIT_POLL_MILLISECONDS))
        spout_committed(feeder->spout, shared->committed, shared->on_disk);
    if (spout_start_over(feeder->spout, error))
        return -1;
    const struct state *state = spout_state(feeder->spout);
    feeder->dead = state->dead;
    feeder->has_removed = false;
    feeder->batch.header.flags = BATCH_RENUMBERED | BATCH_REPLAY;
    feeder->batch.header.first_record = (uint32_t)state->records;
    feeder->batch.header.dropped_records = state->dropped;
    return feeder_send(feeder, error);
}
