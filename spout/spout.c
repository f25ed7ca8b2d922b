#include "spout/spout.h"

#include "common/base/log.h"
#include "spout/checkpoint.h"
#include "spout/columns.h"
#include "spout/intake.h"
#include "spout/sources/follow.h"

/* How far into a spool a batch went. */
struct claim {
    uint64_t batch, offset;
    struct spool *spool;
};

struct spout {
    const struct spout_plan *plan;
    struct store *store;
    struct state state; /* as it will be once everything sent has committed */
    struct intake intake;
    uint32_t replayed, to_replay;
    size_t replay_records; /* in the next batch: as many as seem to fit */
    size_t current;        /* input */
    uint64_t bytes_of_earlier_inputs, rows_read;
    struct reader reader; /* with no input when it is closed */
    struct bookmark bookmark;
    struct follower follower;
    bool has_followed;
    ARRAY(struct claim) claims;
};

struct spout *spout_open(const struct spout_plan *plan, struct store *store, struct error *error)
{
    struct spout *spout = memory_zeroed(1, sizeof *spout);
    spout->plan = plan;
    spout->store = store;
    spout->intake.settings = plan->settings;
    spout->intake.state = &spout->state;
    spout->intake.parts = plan->parts;
    spout->replay_records = 1;
    spout->follower.watch = -1;
    if (state_load(store, &spout->state, error) ||
        columns_find_deletion_field(&spout->state.schema, plan->settings, &spout->intake.deletion_field,
                                    error)) {
        spout_close(spout);
        return NULL;
    }
    spout->to_replay = (uint32_t)spout->state.records;
    return spout;
}

static void close_input(struct spout *spout)
{
    spout->bytes_of_earlier_inputs += spout->reader.position.offset;
    reader_close(&spout->reader);
    bookmark_close(&spout->bookmark);
    follower_close(&spout->follower);
}

void spout_close(struct spout *spout)
{
    if (!spout)
        return;
    close_input(spout);
    intake_free(&spout->intake);
    state_free(&spout->state);
    array_free(&spout->claims);
    free(spout);
}

static int replay_record(void *intake, const struct record *record, struct error *error)
{
    (void)error;
    intake_replay(intake, record);
    return 0;
}

/* The records that a rebuild has yet to process go out as new ones do, but are not stored again. */
static enum spout_result replay(struct spout *spout, struct batch *batch, struct error *error)
{
    struct state *state = &spout->state;
    const struct origin *origin = state_origin_of(state, spout->replayed);
    bool is_last = origin + 1 == state->origins.items + state->origins.count;
    bool is_built = spout->replayed < spout->to_replay - state->unbuilt;
    size_t end = min_size(is_last ? spout->to_replay : origin[1].first_record,
                          spout->to_replay - (is_built ? state->unbuilt : 0));
    size_t count = min_size(spout->replay_records, end - spout->replayed);
    if (is_built)
        batch->header.flags |= BATCH_REPLAY;
    else
        write_number_field(&batch->parts[PART_WRITES], KEY_META, "unbuilt", state->unbuilt -= count);
    batch->header.input = origin->input;
    intake_begin(&spout->intake, batch, spout->replayed);
    if (rows_each_record(spout->store, &state->schema, spout->replayed, count, replay_record, &spout->intake,
                         error))
        return SPOUT_FAILED;
    spout->replayed += (uint32_t)count;
    size_t would_fit = spout->plan->batch_bytes * count / batch->parts[PART_RECORDS].size + 1;
    spout->replay_records =
        min_size(min_size(would_fit, 2 * spout->replay_records), spout->plan->batch_records);
    return SPOUT_BATCH;
}

static void note_origin(struct spout *spout, struct batch *batch)
{
    struct state *state = &spout->state;
    const struct origin *last = state->origins.count ? &state->origins.items[state->origins.count - 1] : NULL;
    if (last && last->run == state->run && last->input == spout->bookmark.input)
        return;
    struct origin origin = {batch->header.first_record, (uint32_t)state->run, spout->bookmark.input,
                            memory_format("%s", spout->bookmark.label)};
    array_push(&state->origins, origin);
    state_write_origin(&origin, &batch->parts[PART_WRITES]);
}

static struct input *current(const struct spout *spout)
{
    return &spout->plan->inputs[spout->current];
}

static void claim_spool(struct spout *spout, uint64_t batch)
{
    if (current(spout)->spool)
        array_push(&spout->claims, {batch, spout->reader.position.offset, current(spout)->spool});
}

static bool is_full(const struct spout *spout, uint64_t rows, uint64_t bytes)
{
    return rows >= spout->plan->batch_records || bytes >= spout->plan->batch_bytes;
}

/* `*filled` says whether the batch covers any of the input. Returns what stopped the reading. */
static enum read_result read_rows(struct spout *spout, struct batch *batch, bool *filled, struct error *error)
{
    struct reader *reader = &spout->reader;
    const struct position start = reader->position;
    if (spout->state.records + spout->plan->batch_records > RECORD_MOST_NUMBER)
        return error_set(error, STATUS_FAILED, "the state is full: it has numbered %s records",
                         text_grouped(spout->state.records).text);
    batch->header.input = spout->bookmark.input;
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);

    enum read_result result = READ_ROW;
    while (!is_full(spout, reader->position.rows - start.rows, reader->position.offset - start.offset) &&
           (result = reader_peek(reader, error)) == READ_ROW &&
           intake_row(&spout->intake, current(spout), &reader->row,
                      spout->plan->prefix_ids ? spout->bookmark.label : NULL))
        reader_advance(reader);

    if (intake_check_refusal(&spout->intake, current(spout), &reader->row, error))
        return -1;
    *filled = result != READ_FAILED && reader->position.offset > start.offset;
    if (!*filled)
        return result;
    spout->rows_read += reader->position.rows - start.rows;
    intake_end(&spout->intake);
    if (batch->header.record_count)
        note_origin(spout, batch);
    bookmark_write(&spout->bookmark, current(spout), reader, spout->plan->epoch, &batch->parts[PART_WRITES]);
    claim_spool(spout, batch->header.number);
    return result;
}

/* After a restart, a followed file that has been renamed is still open, and may have rows left. */
static int open_followed(struct spout *spout, struct input *input, const struct bookmark_rules *rules,
                         struct error *error)
{
    bool has_moved = spout->has_followed;
    if (!has_moved && bookmark_has_moved_on(input, spout->store, rules, &has_moved, error))
        return -1;
    if (has_moved && follow_reopen(input, &spout->plan->settings->reading, &spout->state.schema, error))
        return -1;
    spout->has_followed = true;
    follower_open(&spout->follower, input);
    return 0;
}

static int open_input(struct spout *spout, struct input *input, struct error *error)
{
    const struct bookmark_rules rules = {spout->plan->first_epoch, spout->plan->settings->reread};
    if ((input->followed_path && open_followed(spout, input, &rules, error)) ||
        bookmark_open(&spout->bookmark, &spout->reader, input, spout->store, &spout->state, &rules, error))
        return -1;
    claim_spool(spout, 0);
    return 0;
}

static void warn_of_cut_row(const struct reader *reader, const char *cause)
{
    if (reader->at < reader->window.size)
        log_warning("%s:%llu: %s before this row had come whole; it was not read", reader->table->name,
                    (unsigned long long)reader->position.line, cause);
}

static enum spout_result read_input(struct spout *spout, struct input *input, struct batch *batch,
                                    struct error *error)
{
    for (;; close_input(spout)) {
        if (!spout->reader.table && open_input(spout, input, error))
            return SPOUT_FAILED;
        /* Looked at before reading, so that the old file's last rows are not missed. */
        enum follow_news news = input->followed_path ? follower_check(&spout->follower, input) : FOLLOW_SAME;
        bool filled = false;
        enum read_result result =
            news >= FOLLOW_EMPTIED ? READ_WAIT : read_rows(spout, batch, &filled, error);
        if (filled || result == READ_FAILED)
            return filled ? SPOUT_BATCH : SPOUT_FAILED;
        if (result == READ_WAIT && (news == FOLLOW_SAME || news == FOLLOW_EMPTIED))
            return SPOUT_WAIT;
        warn_of_cut_row(&spout->reader, result == READ_END ? "the run stopped" : "the file was replaced");
        if (result == READ_END)
            return SPOUT_END;
    }
}

bool spout_is_restored(const struct spout *spout)
{
    return spout->replayed == spout->to_replay;
}

void spout_look_up(struct spout *spout, const char *packed, struct batch *batch)
{
    batch->header.flags |= BATCH_QUERY;
    batch->header.input = (uint32_t)spout->state.inputs; /* none of the state's */
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);
    intake_query(&spout->intake, packed);
}

enum spout_result spout_forget(struct spout *spout, const char *ids, size_t size, bool *found,
                               struct batch *batch, struct error *error)
{
    struct text_list list = {0};
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);
    for (const char *id = ids; id < ids + size; id += strlen(id) + 1) {
        found[list.count] |= intake_delete(&spout->intake, id);
        text_list_add(&list, id);
    }
    int result = rows_erase_rejects(spout->store, &list, found, &batch->parts[PART_WRITES], error);
    text_list_free(&list);
    return result ? SPOUT_FAILED : SPOUT_BATCH;
}

enum spout_result spout_next(struct spout *spout, enum spout_order order, struct batch *batch,
                             struct error *error)
{
    if (!spout_is_restored(spout))
        return replay(spout, batch, error);
    batch->header.first_record = (uint32_t)spout->state.records;
    if (order == SPOUT_HOLD)
        return SPOUT_WAIT;
    for (; spout->current < spout->plan->input_count; spout->current++) {
        struct input *input = &spout->plan->inputs[spout->current];
        enum spout_result result =
            order == SPOUT_STOP && !input->spool ? SPOUT_END : read_input(spout, input, batch, error);
        if (result != SPOUT_END)
            return result;
        close_input(spout);
    }
    return SPOUT_END;
}

int spout_descriptor(const struct spout *spout)
{
    const struct input *input = spout->reader.table ? current(spout) : NULL;
    return input && input->spool ? spool_descriptor(input->spool) : spout->follower.watch;
}

bool spout_committed(struct spout *spout, uint64_t batch)
{
    size_t left = 0;
    for (size_t i = 0; i < spout->claims.count; i++) {
        struct claim claim = spout->claims.items[i];
        if (claim.batch <= batch && !left)
            spool_release(claim.spool, claim.offset);
        else
            spout->claims.items[left++] = claim;
    }
    spout->claims.count = left;
    return left > 0;
}

uint64_t spout_progress(const struct spout *spout)
{
    return spout->bytes_of_earlier_inputs + spout->reader.position.offset;
}

uint64_t spout_rows_read(const struct spout *spout)
{
    return spout->rows_read;
}
