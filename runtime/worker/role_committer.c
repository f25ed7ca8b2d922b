/* The committer: the one process that writes to Redis. It joins what every node made of a batch, applies it
 * in one transaction with the batch's number and the spout's position, and only then prints its events.
 *
 * The events are committed too, to an outbox that the next commit empties. After a crash between a commit
 * and its printing, they are printed from there. */
#include <limits.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/numbers.h"
#include "common/containers/text_pool.h"
#include "common/tuples/event.h"
#include "redis/rows.h"
#include "redis/writer.h"
#include "runtime/worker/roles.h"

struct committer {
    const struct run *run;
    struct store *store;
    struct text_pool ids; /* by record number; kept only for events */
    struct batch batch;
    struct buffer events;
    struct record record;
};

/* In whole lines, and in writes small enough for a pipe to take at once or not at all, so that a kill
 * leaves no half of a line. */
static int print_events(struct committer *committer, uint64_t batch, struct error *error)
{
    struct board *board = committer->run->board;
    if (board->printing_batch != batch) {
        board->printed_bytes = 0;
        board->printing_batch = batch;
    }
    while (board->printed_bytes < committer->events.size) {
        const char *start = committer->events.bytes + board->printed_bytes;
        size_t left = committer->events.size - board->printed_bytes;
        const char *end = memrchr(start, '\n', min_size(left, PIPE_BUF));
        size_t size = (size_t)((end ? end : (const char *)memchr(start, '\n', left)) - start) + 1;
        if (file_write_all(STDOUT_FILENO, start, size))
            return error_system(error, STATUS_FAILED, "cannot print the events");
        board->printed_bytes += size;
    }
    return 0;
}

static int take_outbox_item(void *events, size_t index, const char *value, size_t length, struct error *error)
{
    (void)index, (void)error;
    buffer_append(events, value, length);
    return 0;
}

static int print_outbox(struct committer *committer, struct error *error)
{
    if (!committer->run->topology->config.events)
        return 0;
    if (store_list_each(committer->store, KEY_OUTBOX, 0, SIZE_MAX, take_outbox_item, &committer->events,
                        error))
        return -1;
    return print_events(committer, committer->run->state.batch, error);
}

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
    for (size_t i = 0; i < BATCH_COUNT(batch, PART_MATCHES, struct match); i++)
        event_append(&committer->events,
                     json_pack("{ss ss ss sf}", "event", "pair", "id_a",
                               text_pool_get(&committer->ids, matches[i].earlier), "id_b",
                               text_pool_get(&committer->ids, matches[i].later), "score", matches[i].score));
    buffer_append(&committer->events, batch->parts[PART_EVENTS].bytes, batch->parts[PART_EVENTS].size);
}

static void write_event_stream(const struct buffer *events, uint64_t most, struct buffer *writes)
{
    for (size_t at = 0, length; at < events->size; at += length + 1) {
        length = (size_t)((const char *)memchr(events->bytes + at, '\n', events->size - at) -
                          (events->bytes + at));
        struct write write = write_begin(writes, WRITE_XADD, KEY_EVENTS);
        write_add_text(write, "MAXLEN");
        write_add_text(write, "~");
        write_add_number(write, most);
        write_add_text(write, "*");
        write_add_text(write, "event");
        write_add(write, events->bytes + at, length);
    }
}

static void write_outbox(const struct buffer *events, struct buffer *writes)
{
    enum {
        ITEM_BYTES = 1 << 20
    };
    for (size_t at = 0; at < events->size; at += ITEM_BYTES)
        write_add(write_begin(writes, WRITE_RPUSH, KEY_OUTBOX), events->bytes + at,
                  min_size(ITEM_BYTES, events->size - at));
}

static int commit(struct committer *committer, struct error *error)
{
    const struct config *config = &committer->run->topology->config;
    struct board *board = committer->run->board;
    struct batch *batch = &committer->batch;
    struct buffer *writes = &batch->parts[PART_WRITES];
    size_t pair_count = BATCH_COUNT(batch, PART_MATCHES, struct match);
    rows_write_matches(writes, KEY_PAIRS, BATCH_ITEMS(batch, PART_MATCHES, struct match), pair_count);
    write_number_field(writes, KEY_META, "batch", batch->header.number);
    write_begin(writes, WRITE_DEL, KEY_OUTBOX);

    committer->events.size = 0;
    if (config_wants_events(config))
        make_events(committer);
    if (config->event_stream)
        write_event_stream(&committer->events, config->event_stream, writes);
    if (config->events)
        write_outbox(&committer->events, writes);
    if (writer_commit(committer->store, committer->run->epoch, writes, error))
        return -1;
    board->stored = batch->header.number;
    board->records += batch->header.record_count;
    board->pairs += pair_count;
    if (!config->events)
        return 0;
    if (print_events(committer, batch->header.number, error))
        return -1;
    /* After an erasure, not even its id may wait there for the next commit. */
    writes->size = 0;
    write_begin(writes, WRITE_DEL, KEY_OUTBOX);
    return batch_has(batch, BATCH_ASKED)
               ? writer_commit(committer->store, committer->run->epoch, writes, error)
               : 0;
}

static int best_first(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    return x->score != y->score ? (x->score < y->score) - (x->score > y->score)
                                : (x->earlier > y->earlier) - (x->earlier < y->earlier);
}

static void answer(struct board *board, struct batch *batch)
{
    struct mailbox *mailbox = &board->mailbox;
    size_t count = BATCH_COUNT(batch, PART_MATCHES, struct match);
    mailbox->match_count = min_size(count, MAILBOX_MOST_MATCHES);
    if (count) {
        qsort(batch->parts[PART_MATCHES].bytes, count, sizeof(struct match), best_first);
        memcpy(mailbox->matches, batch->parts[PART_MATCHES].bytes,
               mailbox->match_count * sizeof(struct match));
    }
    mailbox->answered = mailbox->asked;
    board_ring(board->supervisor_bell);
}

static int take_batch(struct committer *committer, struct error *error)
{
    const struct run *run = committer->run;
    struct batch *batch = &committer->batch;
    struct record *record = &committer->record;
    if (batch_has(batch, BATCH_QUERY))
        return 0;
    for (struct record_cursor at = batch_records(batch, run->state.schema.names.count);
         record_next(&at, record);)
        text_pool_add(&committer->ids, record->id, strlen(record->id));
    if (!batch_has(batch, BATCH_REPLAY))
        return run->purpose == RUN_LOOK_UP ? 0 : commit(committer, error);
    run->board->replayed += batch->header.record_count;
    return 0;
}

static int commit_all(struct committer *committer, const struct child *child, struct error *error)
{
    struct batch *batch = &committer->batch;
    do {
        if (transport_receive_batch(child->transport, batch, error))
            return -1;
        double began = clock_seconds();
        if (take_batch(committer, error))
            return -1;
        committer->run->board->committed = batch->header.number;
        if (batch_has(batch, BATCH_ASKED))
            answer(committer->run->board, batch);
        child->meter->tuples_in += BATCH_COUNT(batch, PART_MATCHES, struct match);
        child->meter->batches++;
        child->meter->busy_seconds += clock_seconds() - began;
    } while (!batch_has(batch, BATCH_END));
    return 0;
}

int role_committer(const struct child *child, struct error *error)
{
    struct committer committer = {.run = child->run, .store = child_connect(child, error)};
    int result =
        !committer.store || print_outbox(&committer, error) || commit_all(&committer, child, error) ? -1 : 0;
    store_close(committer.store);
    text_pool_free(&committer.ids);
    batch_free(&committer.batch);
    buffer_free(&committer.events);
    return result;
}
