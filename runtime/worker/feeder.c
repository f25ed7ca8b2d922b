/* Sending a batch from the spout, with the figures and the writes that go with it. */
#include "runtime/worker/feeder.h"

#include <poll.h>

#include "common/base/clock.h"
#include "redis/writes.h"

/* The spout sets BATCH_REMOVES itself where it may have erased rejected rows alone. */
static void note_removals(struct feeder *feeder)
{
    struct batch *batch = &feeder->batch;
    size_t count = BATCH_COUNT(batch, PART_DELETIONS, uint32_t);
    if (count)
        write_number_field(&batch->parts[PART_WRITES], KEY_META, DEAD_FIELD, feeder->dead += count);
    if (!count && !batch_has(batch, BATCH_REMOVES))
        return;
    write_number_field(&batch->parts[PART_WRITES], KEY_META, REMOVED_IN_FIELD, batch->header.number);
    state_write_no_snapshots(&batch->parts[PART_WRITES]);
    batch->header.flags |= BATCH_REMOVES;
    feeder->has_removed = true;
}

int feeder_send(struct feeder *feeder, struct error *error)
{
    struct batch *batch = &feeder->batch;
    struct shared_status *shared = feeder->child->run->shared;
    note_removals(feeder);
    feeder->child->meter->tuples_out += batch_has(batch, BATCH_REPLAY) ? 0 : batch->header.record_count;
    feeder->child->meter->true_pairs_out +=
        tracer_note_records(&feeder->tracer, &feeder->child->run->state.schema, batch);
    feeder->child->meter->batches++;
    feeder->child->meter->batch = batch->header.number;
    shared->records_sent += batch_has(batch, BATCH_REPLAY | BATCH_QUERY) ? 0 : batch->header.record_count;
    shared->input_bytes = spout_progress(feeder->spout);
    shared->rejected_rows = spout_rejected_rows(feeder->spout);
    shared->kept_out_rows = spout_state(feeder->spout)->kept_out;
    batch->header.committed = shared->committed;
    if (!batch_has(batch, BATCH_QUERY))
        feeder->is_flushed = batch_has(batch, BATCH_QUIET);
    if (!batch_has(batch, BATCH_ASKED))
        feeder->last_fed = batch->header.number;
    if (feeder->is_flushed || batch->header.record_count == feeder->child->run->topology->config.batch_size ||
        (feeder->order == SPOUT_SMALL_BATCH && batch->header.record_count == SPOUT_SMALL_BATCH_ROWS))
        feeder->waited_seconds = 0;
    int result = transport_send(feeder->child->transport, batch, error);
    feeder->child->meter->bytes_out += transport_take_bytes_sent(feeder->child->transport);
    feeder->sent_at = clock_seconds();
    batch_clear(batch);
    batch->header = (struct batch_header){.number = batch->header.number + 1};
    return result;
}

void feeder_await_commits(const struct feeder *feeder)
{
    const struct shared_status *shared = feeder->child->run->shared;
    while (shared->committed + 1 < feeder->batch.header.number ||
           shared->slot.answered < feeder->questions_sent)
        poll(NULL, 0, COMMIT_POLL_MILLISECONDS);
}
