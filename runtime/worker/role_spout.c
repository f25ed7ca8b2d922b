/* The spout's process: numbers the batches and sends them, and says when the source is quiet or has ended. */
#include <poll.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "redis/cluster_ids.h"
#include "redis/writes.h"
#include "runtime/topology/time_column.h"
#include "runtime/worker/feeder.h"

/* Once the spout has spent this long waiting since its last full batch, the bolts flush what they hold. */
#define QUIET_SECONDS 0.5
#define LAG_SECONDS 1.0
#define COMMIT_NEAR_SECONDS 1.0

static int wait_for_news(struct feeder *feeder, bool awaits_commit, struct error *error)
{
    const struct shared_status *shared = feeder->child->run->shared;
    if (!feeder->is_flushed && feeder->waited_seconds >= QUIET_SECONDS) {
        feeder->batch.header.flags = BATCH_QUIET;
        return feeder_send(feeder, error);
    }
    bool is_held = feeder->order == SPOUT_HOLD;
    awaits_commit |= is_held && !shared->paused;
    struct pollfd awaited[] = {{shared->spout_wakeup_fd, POLLIN, 0},
                               {is_held ? -1 : spout_descriptor(feeder->spout), POLLIN, 0}};
    double began = clock_seconds(),
           patience = QUIET_SECONDS - (feeder->is_flushed ? 0 : feeder->waited_seconds);
    /* A commit that is long in coming, as behind a stalled reader of events, is looked for less often. */
    bool is_commit_near = awaits_commit && began - feeder->sent_at < COMMIT_NEAR_SECONDS;
    poll(awaited, COUNT_OF(awaited), is_commit_near ? COMMIT_POLL_MILLISECONDS : 1 + (int)(1000 * patience));
    wakeup_fd_clear(shared->spout_wakeup_fd);
    /* A pause must not end a warm-up early, or it would change the results. */
    if (!feeder->is_flushed && !is_held && !shared->paused)
        feeder->waited_seconds += clock_seconds() - began;
    return 0;
}

static enum spout_order choose_order(const struct feeder *feeder, const struct shared_status *shared)
{
    if (shared->stopping || shared->paused)
        return shared->stopping ? SPOUT_STOP : SPOUT_HOLD;
    if (clock_seconds() >= feeder->attentive_until)
        return SPOUT_READ;
    return feeder->last_fed > shared->committed ? SPOUT_HOLD : SPOUT_SMALL_BATCH;
}

/* A run with a sidecar outlasts its inputs. Their results are settled as at the end of any other run. */
static enum spout_result read_on(struct feeder *feeder, struct error *error)
{
    const struct run *run = feeder->child->run;
    struct shared_status *shared = run->shared;
    struct batch *batch = &feeder->batch;
    enum spout_order order = feeder->order = choose_order(feeder, shared);
    enum spout_result result = spout_next(feeder->spout, order, batch, error);
    if (result != SPOUT_END || !run->sidecar || order == SPOUT_STOP)
        return result;
    if (shared->settled)
        return SPOUT_WAIT;
    shared->settled = batch->header.number;
    batch->header.flags = BATCH_QUIET | (run->inputs.count || run->state.unbuilt ? BATCH_SETTLE : 0);
    return SPOUT_BATCH;
}

/* The cluster bolt holds the stable ids until this batch, so it goes before any change to the records. */
static bool end_rebuild(struct feeder *feeder)
{
    if (!feeder->must_end_rebuild || !spout_is_restored(feeder->spout))
        return false;
    feeder->must_end_rebuild = false;
    spout_begin_empty(feeder->spout, &feeder->batch);
    feeder->batch.header.flags = BATCH_QUIET | BATCH_SETTLE;
    return true;
}

static void order_snapshots(struct feeder *feeder)
{
    const struct run *run = feeder->child->run;
    struct batch *batch = &feeder->batch;
    uint64_t records = spout_state(feeder->spout)->records;
    if (run->purpose == RUN_LOOK_UP || feeder->has_removed ||
        !snapshots_are_due(&run->snapshots, records, run->topology->config.snapshot_from))
        return;
    batch->header.flags |= BATCH_SNAPSHOT;

    write_number_field(&batch->parts[PART_WRITES], KEY_META, SNAPSHOT_TOKEN_FIELD, run->snapshots.next_token);
    write_number_field(&batch->parts[PART_WRITES], KEY_META, SNAPSHOT_RECORDS_FIELD, records);
}

static int finish(struct feeder *feeder, struct error *error)
{
    struct shared_status *shared = feeder->child->run->shared;
    shared->input_rows = spout_tally(feeder->spout).rows;
    shared->input_rejects = spout_tally(feeder->spout).rejected;
    feeder->batch.header.flags = BATCH_END;
    order_snapshots(feeder);
    if (feeder_send(feeder, error))
        return -1;
    while (spout_committed(feeder->spout, shared->committed, shared->on_disk))
        poll(NULL, 0, COMMIT_POLL_MILLISECONDS);
    return 0;
}

static void note_lag(struct feeder *feeder, struct shared_status *shared)
{
    if (clock_seconds() < feeder->lag_due_at)
        return;
    struct source_lag lag = spout_lag(feeder->spout);
    shared->lag_bytes = lag.bytes;
    shared->lag_entries = lag.entries;
    feeder->lag_due_at = clock_seconds() + LAG_SECONDS;
}

static int feed(struct feeder *feeder, struct error *error)
{
    struct shared_status *shared = feeder->child->run->shared;
    struct meter *meter = feeder->child->meter;
    for (uint64_t rows_before = meter->tuples_in;;) {
        if (feeder_should_compact(feeder) && feeder_await_compaction(feeder, error))
            return -1;
        double began = clock_seconds();
        enum spout_result result = end_rebuild(feeder) || spout_expire(feeder->spout, &feeder->batch)
                                       ? SPOUT_BATCH
                                   : feeder_has_question(feeder) ? feeder_take_question(feeder, error)
                                                                 : read_on(feeder, error);
        bool awaits_commit = spout_committed(feeder->spout, shared->committed, shared->on_disk);
        meter->busy_seconds += clock_seconds() - began;
        meter->tuples_in = rows_before + spout_rows_read(feeder->spout);
        if (result != SPOUT_FAILED)
            note_lag(feeder, shared);
        if (result == SPOUT_END) {
            return finish(feeder, error);
        }
        if (result == SPOUT_FAILED ||
            (result == SPOUT_WAIT ? wait_for_news(feeder, awaits_commit, error) : feeder_send(feeder, error)))
            return -1;
    }
}

int role_spout(const struct child *child, struct error *error)
{
    const struct run *run = child->run;
    const struct config *config = &run->topology->config;
    const struct spout_settings *settings = run->topology->nodes[0].settings;
    const struct spout_plan plan = {
        .settings = settings,
        .inputs = run->inputs.items,
        .input_count = run->inputs.count,
        .absent = &run->absent,
        .newest = config->merge.newest,
        .read_time = time_column_read,
        .writes = run->purpose != RUN_LOOK_UP,
        .outlasts_inputs = run->sidecar,
        .only_looks_up = run->purpose == RUN_LOOK_UP && !run->state.unbuilt,
        .row_numbers_collide = run->inputs.count > 1 || config_keeps_state(config),
        .parts = wiring_parts_from(&run->wiring, child->instance, false),
        .batch_records = config->batch_size,
        .batch_bytes = transport_piece_bytes(config->queue_bytes),
        .covered_records = run->snapshots.records,
        .first_epoch = run->first_epoch,
        .epoch = run->epoch,
    };
    struct store *store = child_connect(child, error);
    struct feeder feeder = {child,
                            store ? spout_open(&plan, store, error) : NULL,
                            .batch.header.number = run->state.batch + 1,
                            .tracer.trace = run->shared->trace,
                            .tracer.truth.across_inputs = truth_is_across_inputs(run->state.topology),
                            .is_flushed = true,
                            .must_end_rebuild = run->state.pending_ids == PENDING_REBUILD,
                            .dead = run->state.dead,
                            .questions_sent = run->shared->slot.answered};
    int result = feeder.spout ? feed(&feeder, error) : -1;
    spout_close(feeder.spout);
    tracer_free(&feeder.tracer);
    batch_free(&feeder.batch);
    store_close(store);
    return result;
}
