/* The spout's process: numbers the batches and sends them, and says when the source is quiet or has ended. */
#include <poll.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "redis/compaction.h"
#include "redis/decisions.h"
#include "redis/writes.h"
#include "runtime/worker/roles.h"
#include "spout/spout.h"

/* Once the spout has spent this long waiting since its last full batch, the bolts flush what they hold. */
#define QUIET_SECONDS 0.5
#define LAG_SECONDS 1.0
#define COMMIT_POLL_MILLISECONDS 5
#define COMMIT_NEAR_SECONDS 1.0
/* A question waits for every batch ahead of it. So for this long after one, the input goes in small batches,
 * one at a time. */
#define ATTENTIVE_SECONDS 5.0

struct feeder {
    const struct child *child;
    struct spout *spout;
    struct batch batch;
    struct tracer tracer;
    bool is_flushed;
    bool has_removed; /* since the bolts last began with an empty memory */
    double waited_seconds, sent_at, lag_due_at;
    uint64_t questions_sent;
    double attentive_until;
    enum spout_order order; /* the last that was given */
    uint64_t last_fed;      /* the number of the last batch that was no question */
    uint64_t dead;          /* as in struct state, with the batches that are on their way */
};

/* An erasure may take the text of rejected rows alone. */
static void note_removals(struct feeder *feeder, const struct mailbox *mailbox)
{
    struct batch *batch = &feeder->batch;
    size_t count = BATCH_COUNT(batch, PART_DELETIONS, uint32_t);
    if (count)
        write_number_field(&batch->parts[PART_WRITES], KEY_META, DEAD_FIELD, feeder->dead += count);
    if (!count && !(batch_has(batch, BATCH_ASKED) && mailbox->question == QUESTION_FORGET))
        return;
    write_number_field(&batch->parts[PART_WRITES], KEY_META, REMOVED_IN_FIELD, batch->header.number);
    state_write_no_snapshots(&batch->parts[PART_WRITES]);
    batch->header.flags |= BATCH_REMOVES;
    feeder->has_removed = true;
}

static int send_batch(struct feeder *feeder, struct error *error)
{
    struct batch *batch = &feeder->batch;
    struct board *board = feeder->child->run->board;
    note_removals(feeder, &board->mailbox);
    feeder->child->meter->tuples_out += batch_has(batch, BATCH_REPLAY) ? 0 : batch->header.record_count;
    feeder->child->meter->true_pairs_out +=
        tracer_note_records(&feeder->tracer, &feeder->child->run->state.schema, batch);
    feeder->child->meter->batches++;
    feeder->child->meter->batch = batch->header.number;
    board->records_sent += batch_has(batch, BATCH_REPLAY | BATCH_QUERY) ? 0 : batch->header.record_count;
    board->input_bytes = spout_progress(feeder->spout);
    batch->header.committed = board->committed;
    if (!batch_has(batch, BATCH_QUERY))
        feeder->is_flushed = batch_has(batch, BATCH_QUIET);
    if (!batch_has(batch, BATCH_ASKED))
        feeder->last_fed = batch->header.number;
    if (feeder->is_flushed || batch->header.record_count == feeder->child->run->topology->config.batch_size ||
        (feeder->order == SPOUT_SIP && batch->header.record_count == SPOUT_SIP_ROWS))
        feeder->waited_seconds = 0;
    int result = transport_send(feeder->child->transport, batch, error);
    feeder->child->meter->bytes_out += transport_take_bytes_sent(feeder->child->transport);
    feeder->sent_at = clock_seconds();
    batch_clear(batch);
    batch->header = (struct batch_header){.number = batch->header.number + 1};
    return result;
}

static int wait_for_news(struct feeder *feeder, bool awaits_commit, struct error *error)
{
    const struct board *board = feeder->child->run->board;
    if (!feeder->is_flushed && feeder->waited_seconds >= QUIET_SECONDS) {
        feeder->batch.header.flags = BATCH_QUIET;
        return send_batch(feeder, error);
    }
    bool is_held = feeder->order == SPOUT_HOLD;
    awaits_commit |= is_held && !board->paused;
    struct pollfd awaited[] = {{board->spout_bell, POLLIN, 0},
                               {is_held ? -1 : spout_descriptor(feeder->spout), POLLIN, 0}};
    double began = clock_seconds(),
           patience = QUIET_SECONDS - (feeder->is_flushed ? 0 : feeder->waited_seconds);
    /* A commit that is long in coming, as behind a stalled reader of events, is looked for less often. */
    bool is_commit_near = awaits_commit && began - feeder->sent_at < COMMIT_NEAR_SECONDS;
    poll(awaited, COUNT_OF(awaited), is_commit_near ? COMMIT_POLL_MILLISECONDS : 1 + (int)(1000 * patience));
    board_hush(board->spout_bell);
    /* A pause must not end a warm-up early, or it would change the results. */
    if (!feeder->is_flushed && !is_held && !board->paused)
        feeder->waited_seconds += clock_seconds() - began;
    return 0;
}

static enum spout_order choose_order(const struct feeder *feeder, const struct board *board)
{
    if (board->stopping || board->paused)
        return board->stopping ? SPOUT_STOP : SPOUT_HOLD;
    if (clock_seconds() >= feeder->attentive_until)
        return SPOUT_READ;
    return feeder->last_fed > board->committed ? SPOUT_HOLD : SPOUT_SIP;
}

/* A run with a companion outlasts its inputs. Their results are settled as at the end of any other run. */
static enum spout_result read_on(struct feeder *feeder, struct error *error)
{
    const struct run *run = feeder->child->run;
    struct board *board = run->board;
    struct batch *batch = &feeder->batch;
    enum spout_order order = feeder->order = choose_order(feeder, board);
    enum spout_result result = spout_next(feeder->spout, order, batch, error);
    if (result != SPOUT_END || !run->companion || order == SPOUT_STOP)
        return result;
    if (board->settled)
        return SPOUT_WAIT;
    board->settled = batch->header.number;
    batch->header.flags = BATCH_QUIET | (run->inputs.count ? BATCH_SETTLE : 0);
    return SPOUT_BATCH;
}

/* An audit names records by their numbers, which a compaction changes. */
static void store_audit(struct feeder *feeder, struct mailbox *mailbox)
{
    if (mailbox->dropped == spout_state(feeder->spout)->dropped)
        decisions_write_audit(&feeder->batch.parts[PART_WRITES], mailbox->text);
    else
        mailbox->refusal =
            (struct refusal){0, "the state was compacted while the audit was drawn; ask again"};
}

static enum spout_result next_batch(struct feeder *feeder, struct error *error)
{
    struct board *board = feeder->child->run->board;
    struct mailbox *mailbox = &board->mailbox;
    struct batch *batch = &feeder->batch;
    if (feeder->questions_sent == mailbox->asked || !spout_is_restored(feeder->spout))
        return read_on(feeder, error);
    if (feeder->child->run->companion)
        feeder->attentive_until = clock_seconds() + ATTENTIVE_SECONDS;
    feeder->questions_sent = mailbox->asked;
    batch->header.flags = BATCH_ASKED;
    if (mailbox->question == QUESTION_FORGET)
        return spout_forget(feeder->spout, mailbox->text, mailbox->size, mailbox->found, batch, error);
    if (mailbox->question == QUESTION_PUT)
        return spout_put(feeder->spout, mailbox->text, mailbox->size, mailbox->puts, batch, error);
    if (mailbox->question == QUESTION_DECIDE)
        return spout_decide(feeder->spout, mailbox->text, mailbox->size, &mailbox->refusal, batch, error);
    if (mailbox->question == QUESTION_MATCH)
        spout_look_up(feeder->spout, mailbox->text, mailbox->size, batch);
    else
        spout_begin_empty(feeder->spout, batch);
    if (mailbox->question == QUESTION_AUDIT)
        store_audit(feeder, mailbox);
    if (mailbox->question == QUESTION_LEARN)
        batch->header.flags |= BATCH_LEARN;
    return SPOUT_BATCH;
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
    struct board *board = feeder->child->run->board;
    board->input_rows = spout_tally(feeder->spout).rows;
    board->input_rejects = spout_tally(feeder->spout).rejected;
    feeder->batch.header.flags = BATCH_END;
    order_snapshots(feeder);
    if (send_batch(feeder, error))
        return -1;
    while (spout_committed(feeder->spout, board->committed, board->on_disk))
        poll(NULL, 0, COMMIT_POLL_MILLISECONDS);
    return 0;
}

static void note_lag(struct feeder *feeder, struct board *board)
{
    if (clock_seconds() < feeder->lag_due_at)
        return;
    struct source_lag lag = spout_lag(feeder->spout);
    board->lag_bytes = lag.bytes;
    board->lag_entries = lag.entries;
    feeder->lag_due_at = clock_seconds() + LAG_SECONDS;
}

static bool should_compact(const struct feeder *feeder)
{
    const struct run *run = feeder->child->run;
    return run->purpose == RUN_FEED && !run->board->stopping && !run->board->cannot_compact &&
           spout_is_restored(feeder->spout) &&
           compaction_is_due(spout_state(feeder->spout)->records, feeder->dead,
                             run->topology->config.compact_after);
}

/* The supervisor compacts the state once all is committed. Then every process drops what it remembers of the
 * records, and they are replayed as at the start. */
static int sit_out_compaction(struct feeder *feeder, struct error *error)
{
    struct board *board = feeder->child->run->board;
    while (board->committed + 1 < feeder->batch.header.number ||
           board->mailbox.answered < feeder->questions_sent)
        poll(NULL, 0, COMMIT_POLL_MILLISECONDS);
    board->is_compacting = true;
    for (board_ring(board->supervisor_bell); board->is_compacting; poll(NULL, 0, COMMIT_POLL_MILLISECONDS))
        spout_committed(feeder->spout, board->committed, board->on_disk);
    if (spout_start_over(feeder->spout, error))
        return -1;
    const struct state *state = spout_state(feeder->spout);
    feeder->dead = state->dead;
    feeder->has_removed = false;
    feeder->batch.header.flags = BATCH_RENUMBERED | BATCH_REPLAY;
    feeder->batch.header.first_record = (uint32_t)state->records;
    feeder->batch.header.dropped_records = state->dropped;
    return send_batch(feeder, error);
}

static int feed(struct feeder *feeder, struct error *error)
{
    struct board *board = feeder->child->run->board;
    struct meter *meter = feeder->child->meter;
    for (uint64_t rows_before = meter->tuples_in;;) {
        if (should_compact(feeder) && sit_out_compaction(feeder, error))
            return -1;
        double began = clock_seconds();
        enum spout_result result = next_batch(feeder, error);
        bool awaits_commit = spout_committed(feeder->spout, board->committed, board->on_disk);
        meter->busy_seconds += clock_seconds() - began;
        meter->tuples_in = rows_before + spout_rows_read(feeder->spout);
        if (result != SPOUT_FAILED)
            note_lag(feeder, board);
        if (result == SPOUT_END) {
            return finish(feeder, error);
        }
        if (result == SPOUT_FAILED ||
            (result == SPOUT_WAIT ? wait_for_news(feeder, awaits_commit, error) : send_batch(feeder, error)))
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
        .expires = run->inputs.count || run->companion,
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
                            .tracer.trace = run->board->trace,
                            .tracer.truth.across_inputs = truth_is_across_inputs(run->state.topology),
                            .is_flushed = true,
                            .dead = run->state.dead,
                            .questions_sent = run->board->mailbox.answered};
    int result = feeder.spout ? feed(&feeder, error) : -1;
    spout_close(feeder.spout);
    tracer_free(&feeder.tracer);
    batch_free(&feeder.batch);
    store_close(store);
    return result;
}
