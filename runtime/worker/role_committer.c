/* The committer: the one process that writes to Redis. It joins what every node made of a batch, applies it
 * in one transaction with the batch's number and the spout's position, and only then feeds the sinks. */
#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "common/containers/text_pool.h"
#include "common/tuples/event.h"
#include "common/tuples/inspector.h"
#include "redis/persistence.h"
#include "redis/rows.h"
#include "redis/writer.h"
#include "runtime/sinks/outbox.h"
#include "runtime/sinks/sinks.h"
#include "runtime/topology/catalogue.h"
#include "runtime/worker/hash_erasure.h"
#include "runtime/worker/roles.h"

#define LINKS_AT_ONCE 1024
#define HASH_CHECK_SECONDS 10 /* between checks, while batches keep coming */

struct committer {
    const struct run *run;
    struct store *store;
    struct text_pool ids; /* by record number; kept only for events */
    struct batch batch;
    struct buffer events;
    struct outbox outbox;
    struct record record;
    bool has_removed_snapshots;
    uint64_t removals_end; /* the events before this position may name a record that is gone */
    bool has_lost_records; /* the state has, ever */
    bool must_check_hashes;
    double hashes_checked_at;
    u32_array hash_holders;
};

static void make_events(struct committer *committer)
{
    const struct batch *batch = &committer->batch;
    if (committer->run->state.unbuilt && !batch->header.first_record)
        event_append(&committer->events, json_pack("{ss}", "event", "rebuild"));
    for (size_t i = 0; i < BATCH_COUNT(batch, PART_DELETIONS, uint32_t); i++) {
        const char *id = text_pool_get(&committer->ids, BATCH_ITEMS(batch, PART_DELETIONS, uint32_t)[i]);
        event_append(&committer->events, json_pack("{ss ss}", "event", "delete", "id", id));
    }
    const struct match *matches = BATCH_ITEMS(batch, PART_MATCHES, struct match);
    for (size_t i = 0; i < BATCH_COUNT(batch, PART_MATCHES, struct match); i++) {
        bool holds = matches[i].kind == MATCH_LINK || matches[i].kind == MATCH_REINSTATED;
        if (!holds && matches[i].kind != MATCH_WITHDRAWN)
            continue;
        json_t *event = json_pack("{ss ss ss}", "event", holds ? "pair" : "unpair", "id_a",
                                  text_pool_get(&committer->ids, matches[i].earlier), "id_b",
                                  text_pool_get(&committer->ids, matches[i].later));
        if (holds)
            json_object_set_new(event, "score", json_real(matches[i].score));
        event_append(&committer->events, event);
    }
    buffer_append(&committer->events, batch->parts[PART_EVENTS].bytes, batch->parts[PART_EVENTS].size);
}

static int deliver(struct committer *committer, bool must_finish, struct error *error)
{
    committer->run->shared->is_delivering = true;
    int result = outbox_deliver(&committer->outbox, must_finish, error);
    committer->run->shared->is_delivering = false;
    return result;
}

/* A revision replaces the stored pairs. Returns how many pairs are new. */
static size_t write_pairs(const struct batch *batch, struct buffer *writes)
{
    const struct match *matches = BATCH_ITEMS(batch, PART_MATCHES, struct match);
    struct match links[LINKS_AT_ONCE];
    size_t new_count = 0, count = 0;
    for (size_t i = 0; i < BATCH_COUNT(batch, PART_MATCHES, struct match); i++) {
        new_count += matches[i].kind == MATCH_LINK;
        if (match_is_link(&matches[i]))
            links[count++] = (struct match){matches[i].earlier, matches[i].later, matches[i].score,
                                            MATCH_LINK, .basis = matches[i].basis};
        if (matches[i].kind == MATCH_REVISION_BEGINS) {
            write_begin(writes, WRITE_DEL, KEY_PAIRS);
            count = 0;
        }
        if (count == LINKS_AT_ONCE) {
            rows_write_matches(writes, KEY_PAIRS, links, count);
            count = 0;
        }
    }
    rows_write_matches(writes, KEY_PAIRS, links, count);
    return new_count;
}

/* A rewrite of the append-only file copies the events that wait in the outbox. So while those may name a
 * deleted record, each commit counts as a removal, and another rewrite is owed. */
static void write_events(struct committer *committer, struct buffer *writes)
{
    struct outbox *outbox = &committer->outbox;
    if (outbox->end - outbox->events.size < committer->removals_end)
        write_number_field(writes, KEY_META, REMOVED_IN_FIELD, committer->batch.header.number);
    committer->events.size = 0;
    if (outbox->outlets.count)
        make_events(committer);
    outbox_write(outbox, &committer->events, writes);
    if (batch_has(&committer->batch, BATCH_REMOVES))
        committer->removals_end = outbox->end;
}

static bool writes_a_model(const struct buffer *writes)
{
    struct written command;
    for (size_t offset = 0; writes_next(writes, &offset, &command);)
        if (command.key == KEY_MODEL)
            return true;
    return false;
}

/* Call it once the batch is committed. A new model may have the score bolt's copy of a hash that was erased.
 */
static int erase_hashes(struct committer *committer, bool is_last_for_now, struct buffer *writes,
                        struct error *error)
{
    const struct batch *batch = &committer->batch;
    committer->has_lost_records |= batch_has(batch, BATCH_REMOVES);
    committer->must_check_hashes |=
        batch_has(batch, BATCH_REMOVES) || (committer->has_lost_records && writes_a_model(writes));
    writes->size = 0;
    if (!committer->must_check_hashes ||
        (!is_last_for_now && clock_seconds() - committer->hashes_checked_at < HASH_CHECK_SECONDS))
        return 0;
    committer->must_check_hashes = false;
    committer->hashes_checked_at = clock_seconds();
    if (hash_erasure_write(committer->store, &committer->run->state.schema, &committer->hash_holders, writes,
                           error))
        return -1;
    if (writes->size)
        write_number_field(writes, KEY_META, REMOVED_IN_FIELD, batch->header.number);
    return 0;
}

static int commit(struct committer *committer, struct error *error)
{
    struct shared_status *shared = committer->run->shared;
    struct batch *batch = &committer->batch;
    struct buffer *writes = &batch->parts[PART_WRITES];
    if (batch_has(batch, BATCH_REMOVES) && !committer->has_removed_snapshots) {
        snapshots_remove(&committer->run->snapshots);
        committer->has_removed_snapshots = true;
    }
    size_t pair_count = write_pairs(batch, writes);
    write_number_field(writes, KEY_META, "batch", batch->header.number);
    write_events(committer, writes);
    if (writer_commit(committer->store, committer->run->epoch, writes, error))
        return -1;
    shared->stored = batch->header.number;
    shared->stored_at = clock_seconds();
    shared->records += batch->header.record_count;
    shared->pairs += pair_count;
    /* No source would give a client's change again after a power cut. */
    const char *folder = committer->run->backend.folder;
    if (folder && batch_has(batch, BATCH_ASKED) && persistence_sync_files(folder, error))
        return -1;
    /* No commit may follow these for a long time, and after an erasure not even its id may wait for one. */
    bool is_last_for_now = batch_has(batch, BATCH_QUIET | BATCH_END | BATCH_ASKED);
    committer->outbox.expects_more = shared->meters[0].batch > batch->header.number;
    if (deliver(committer, is_last_for_now, error) || erase_hashes(committer, is_last_for_now, writes, error))
        return -1;
    if (is_last_for_now && committer->outbox.events.size)
        outbox_write(&committer->outbox, &(struct buffer){0}, writes);
    return writes->size ? writer_commit(committer->store, committer->run->epoch, writes, error) : 0;
}

static int put_reasons(struct question_slot *slot, struct batch *batch, struct error *error)
{
    struct buffer reasons = {0};
    candidates_find_reasons(&batch->parts[PART_EVENTS], slot->matches, slot->match_count, &reasons);
    slot->reasons_size = reasons.size;
    int result = question_slot_fill_file(slot, &reasons, error);
    buffer_free(&reasons);
    return result;
}

static int put_matches(struct question_slot *slot, struct batch *batch, struct error *error)
{
    size_t count = BATCH_COUNT(batch, PART_MATCHES, struct match), limit = slot->terms.limit;
    if (count)
        qsort(batch->parts[PART_MATCHES].bytes, count, sizeof(struct match), match_best_first);
    const struct match *matches = BATCH_ITEMS(batch, PART_MATCHES, struct match);
    slot->match_count = 0;
    for (size_t i = 0; i < count; i++)
        if ((i < limit || matches[i - limit].later != matches[i].later) &&
            matches[i].score >= slot->terms.threshold)
            slot->matches[slot->match_count++] = matches[i];
    int result = slot->terms.has_reasons ? put_reasons(slot, batch, error) : 0;
    for (size_t i = 0; i < slot->match_count; i++)
        slot->matches[i].later -= batch->header.first_record;
    return result;
}

static int answer(struct shared_status *shared, struct batch *batch, struct error *error)
{
    struct question_slot *slot = &shared->slot;
    if (batch_has(batch, BATCH_QUERY) && put_matches(slot, batch, error))
        return -1;
    slot->batch = batch->header.number;
    slot->changes += !batch_has(batch, BATCH_QUERY);
    slot->answered = slot->asked;
    wakeup_fd_signal(shared->supervisor_wakeup_fd);
    return 0;
}

static int take_batch(struct committer *committer, struct error *error)
{
    const struct run *run = committer->run;
    struct batch *batch = &committer->batch;
    struct record *record = &committer->record;
    if (batch_has(batch, BATCH_QUERY))
        return 0;
    if (batch_has(batch, BATCH_RENUMBERED)) {
        text_pool_free(&committer->ids);
        array_free(&committer->hash_holders);
    }
    for (struct record_cursor at = batch_records(batch, run->state.schema.names.count);
         record_next(&at, record);)
        text_pool_add(&committer->ids, record->id, strlen(record->id));
    if (!batch_has(batch, BATCH_REPLAY))
        return run->purpose == RUN_LOOK_UP ? 0 : commit(committer, error);
    run->shared->replayed += batch->header.record_count;
    return 0;
}

static int commit_all(struct committer *committer, const struct child *child, struct error *error)
{
    struct batch *batch = &committer->batch;
    struct inspector inspector = {.stored_records = (uint32_t)state_built_records(&committer->run->state)};
    do {
        if (transport_receive_batch(child->transport, batch, error) ||
            inspector_check(&inspector, batch, error))
            return -1;
        if (!writes_are_sound(&batch->parts[PART_WRITES]))
            return batch_refuse(batch, "writes", error);
        double began = clock_seconds();
        if (take_batch(committer, error))
            return -1;
        committer->run->shared->committed = batch->header.number;
        if (batch_has(batch, BATCH_ASKED) && answer(committer->run->shared, batch, error))
            return -1;
        child->meter->tuples_in += BATCH_COUNT(batch, PART_MATCHES, struct match);
        child->meter->batches++;
        child->meter->busy_seconds += clock_seconds() - began;
    } while (!batch_has(batch, BATCH_END));
    return 0;
}

static int open_sinks(struct committer *committer, struct error *error)
{
    const struct run *run = committer->run;
    struct outbox *outbox = &committer->outbox;
    *outbox = (struct outbox){committer->store, .folder = run->backend.folder};
    if (run->purpose == RUN_LOOK_UP)
        return 0;
    for (size_t i = 0; sink_types[i]; i++)
        if (config_feeds(&run->topology->config, sink_types[i]))
            array_push(&outbox->outlets,
                       {sink_types[i],
                        .sink = {&run->topology->config.sinks[i], &run->shared->delivered[i],
                                 .is_stopping = &run->shared->stopping},
                        .is_away = run->purpose == RUN_ERASE && sink_types[i] == &stdout_sink});
    run->shared->is_delivering = true; /* a sink may have to wait for its server */
    if (outbox_open(outbox, error))
        return -1;
    committer->removals_end = committer->has_lost_records ? outbox->end : 0;
    return deliver(committer, true, error);
}

int role_committer(const struct child *child, struct error *error)
{
    struct committer committer = {.run = child->run, .store = child_connect(child, error)};
    /* An earlier committer may have been killed before its check. */
    committer.must_check_hashes = committer.has_lost_records =
        child->run->state.dead || child->run->state.dropped;
    int result =
        !committer.store || open_sinks(&committer, error) || commit_all(&committer, child, error) ? -1 : 0;
    outbox_close(&committer.outbox);
    store_close(committer.store);
    text_pool_free(&committer.ids);
    array_free(&committer.hash_holders);
    batch_free(&committer.batch);
    buffer_free(&committer.events);
    return result;
}
