#include "spout/spout.h"

#include "common/base/log.h"
#include "redis/decisions.h"
#include "spout/internal.h"
#include "spout/sources/sources.h"
#include "spout/unchanged.h"

#define REMOVALS_WITH_STABLE_IDS 2048 /* in a batch */

/* All that goes by record number is loaded here, since a compaction changes the numbers. */
static int load(struct spout *spout, struct error *error)
{
    const struct spout_plan *plan = spout->plan;
    struct store *store = spout->store;
    spout->intake = (struct intake){
        plan->settings,
        &spout->state,
        plan->parts,
        .reject_log = {.fate = "rejected", .way_out = "`doppel report --csv` lists them in rejects.csv"},
        .forgotten_log = {.fate = "kept out", .way_out = "they were forgotten"},
        .late_log = {.fate = "passed over", .way_out = "newer ones came first"},
        .rejected = spout->intake.rejected};
    if (state_load(store, &spout->state, error) || ages_load(store, &spout->intake.stored_ages, error) ||
        decisions_load(store, spout->state.records, &spout->intake.decisions, error))
        return -1;
    uint32_t time_field =
        plan->writes && plan->newest ? schema_find(&spout->state.schema, plan->newest) : SCHEMA_NONE;
    if (time_field != SCHEMA_NONE)
        spout->intake.recency = (struct recency){plan->read_time, time_field, .spout = plan->settings};
    if (plan->writes && (expiry_open(&spout->intake.expiry, plan->settings, &spout->state, store, error) ||
                         rejected_rows_load(&spout->intake.rejects, store, error) ||
                         carried_load(&spout->intake.carried, &spout->state.schema, store, error) ||
                         forgotten_load(&spout->intake.forgotten, &spout->state.schema, store, error)))
        return -1;
    if (spout->intake.recency.read && forgotten_prepare(&spout->intake.forgotten, error))
        return -1;
    spout->replayed = 0;
    spout->to_replay = (uint32_t)spout->state.records;
    return 0;
}

struct spout *spout_open(const struct spout_plan *plan, struct store *store, struct error *error)
{
    struct spout *spout = memory_zeroed(1, sizeof *spout);
    spout->plan = plan;
    spout->store = store;
    spout->replay_records = 1;
    spout->covered = plan->covered_records;
    if (!load(spout, error))
        return spout;
    spout_close(spout);
    return NULL;
}

static void close_input(struct spout *spout)
{
    if (!spout->input)
        return;
    spout->bytes_of_earlier_inputs += spout->offset;
    spout->tally.rows += spout->rows_of_input;
    spout->tally.rejected += spout->intake.rejected;
    spout->offset = spout->rows_of_input = spout->intake.rejected = 0;
    reader_close(&spout->input->reader);
    checkpoint_close(&spout->checkpoint);
    spout->input = NULL;
}

void spout_close(struct spout *spout)
{
    if (!spout)
        return;
    close_input(spout);
    for (size_t i = 0; i < spout->plan->input_count; i++)
        if (spout->plan->inputs[i].type->leave)
            spout->plan->inputs[i].type->leave(&spout->plan->inputs[i]);
    row_free(&spout->whole_row);
    intake_free(&spout->intake);
    state_free(&spout->state);
    for (size_t i = 0; i < spout->receipts.count; i++)
        free(spout->receipts.items[i].token);
    array_free(&spout->receipts);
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
    if (spout->plan->only_looks_up)
        batch->header.flags |= BATCH_FOR_LOOK_UPS;
    if (spout->plan->only_looks_up && spout->replayed < spout->covered) {
        batch->header.flags |= BATCH_REPLAY | BATCH_COVERED;
        batch->header.record_count = spout->replayed = spout->covered;
        return SPOUT_BATCH;
    }
    if (spout->replayed < spout->covered) {
        end = min_size(end, spout->covered);
        batch->header.flags |= BATCH_COVERED;
    }
    size_t count = min_size(spout->replay_records, end - spout->replayed);
    if (is_built)
        batch->header.flags |= BATCH_REPLAY;
    else
        write_number_field(&batch->parts[PART_WRITES], KEY_META, "unbuilt", state->unbuilt -= count);
    batch->header.input = origin->input;
    batch->header.flags |= origin->is_reference ? BATCH_REFERENCE : 0;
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

void spout_note_origin(struct state *state, const char *label, bool is_reference, struct batch *batch)
{
    const struct origin *last = state->origins.count ? &state->origins.items[state->origins.count - 1] : NULL;
    if (last && last->run == state->run && last->input == batch->header.input)
        return;
    struct origin origin = {batch->header.first_record, (uint32_t)state->run, batch->header.input,
                            memory_format("%s", label), is_reference};
    array_push(&state->origins, origin);
    state_write_origin(&origin, &batch->parts[PART_WRITES]);
}

int spout_require_room(const struct state *state, size_t records, struct error *error)
{
    if (state->records + records <= RECORD_MOST_NUMBER)
        return 0;
    return error_set(error, STATUS_FAILED, "the state is full: it has numbered %s records",
                     text_grouped(state->records).text);
}

static struct source_position note_position(struct spout *spout, uint64_t batch)
{
    struct input *input = spout->input;
    struct source_position position = input->type->position(input);
    if (input->type->acknowledge)
        array_push(&spout->receipts, {batch, input, position.counts, memory_format("%s", position.token)});
    spout->offset = position.counts.offset;
    spout->rows_of_input = position.counts.rows;
    return position;
}

/* The input's next row, with any cells that it leaves unchanged filled in. */
static enum read_result next_row(struct spout *spout, const char *id_prefix, const struct row **row,
                                 struct error *error)
{
    struct input *input = spout->input;
    enum read_result result = input->type->poll(input, row, error);
    return result != READ_ROW ? result
                              : unchanged_fill(&spout->intake, spout->store, input, id_prefix, row,
                                               &spout->whole_row, error);
}

/* For the deletions that no row names. Which of them come together can decide which piece of a cluster keeps
 * its stable id, so that must not depend on the batch size. */
static size_t most_removals(const struct spout *spout)
{
    return spout->state.has_stable_ids ? REMOVALS_WITH_STABLE_IDS : spout->most_rows;
}

/* `*filled` says whether the batch covers any of the input. Returns what stopped the reading. */
static enum read_result read_rows(struct spout *spout, struct batch *batch, bool *filled, struct error *error)
{
    const struct spout_plan *plan = spout->plan;
    struct input *input = spout->input;
    if (spout_require_room(&spout->state, plan->batch_records, error))
        return READ_FAILED;
    bool prefixes_ids = input_source_name(input) || plan->settings->prefix_ids ||
                        (plan->row_numbers_collide && input->id_column == SCHEMA_NONE);
    const char *id_prefix = prefixes_ids ? spout->checkpoint.label : NULL;
    spout->intake.logs_rejects = plan->outlasts_inputs || input->type != &file_source;
    batch->header.input = spout->checkpoint.input;
    batch->header.flags |= input->is_reference ? BATCH_REFERENCE : 0;
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);

    enum read_result result = READ_ROW;
    const struct row *row = NULL;
    bool has_cleared = false;
    for (size_t rows = 0, bytes = 0; rows < spout->most_rows && bytes < plan->batch_bytes; rows++) {
        if ((result = next_row(spout, id_prefix, &row, error)) != READ_ROW)
            break;
        /* A row that clears the input gets as many batches as it needs, after the rows before it. */
        if (row->effect == ROW_CLEARS && !row->problem
                ? rows || (has_cleared = intake_clear_input(&spout->intake, input, most_removals(spout)))
                : !intake_row(&spout->intake, input, row, id_prefix))
            break;
        unchanged_pass(&spout->intake, input, id_prefix, row);
        bytes += row->size;
        spout->rows_read++;
        input->type->advance(input);
    }
    if (result == READ_FAILED || intake_check_refusal(&spout->intake, input, row, error))
        return READ_FAILED;
    *filled = has_cleared || input->type->position(input).counts.offset > spout->offset;
    if (!*filled) {
        batch->header.flags &= ~(uint32_t)BATCH_REFERENCE;
        return result;
    }
    intake_end(&spout->intake);
    if (batch->header.record_count)
        spout_note_origin(&spout->state, spout->checkpoint.label, input->is_reference, batch);
    struct source_position position = note_position(spout, batch->header.number);
    checkpoint_write(&spout->checkpoint, input, &position, spout->intake.rejected, plan->epoch,
                     &batch->parts[PART_WRITES]);
    return result;
}

static enum spout_result read_input(struct spout *spout, struct input *input, struct batch *batch,
                                    struct error *error)
{
    for (;; close_input(spout)) {
        if (!spout->input) {
            int sought = checkpoint_open(&spout->checkpoint, input, spout->store, &spout->state,
                                         spout->plan->first_epoch, error);
            if (sought == SEEK_LATER)
                return SPOUT_WAIT;
            spout->input = input;
            if (sought)
                return SPOUT_FAILED;
            note_position(spout, spout->state.batch); /* a crash may have kept it from being acknowledged */
            spout->intake.rejected = spout->rows_of_input ? spout->checkpoint.rejected : 0;
        }
        bool filled = false;
        enum read_result result = read_rows(spout, batch, &filled, error);
        if (filled || result != READ_END)
            return filled ? SPOUT_BATCH : result == READ_FAILED ? SPOUT_FAILED : SPOUT_WAIT;
        bool is_replaced = input->type->is_replaced && input->type->is_replaced(input);
        if (reader_has_leftover(&input->reader))
            log_warning("%s:%llu: %s before this row had come whole; it was not read", input->table.name,
                        (unsigned long long)input->reader.position.line,
                        is_replaced ? "the file was replaced" : "the run stopped");
        if (!is_replaced)
            return SPOUT_END;
    }
}

bool spout_is_restored(const struct spout *spout)
{
    return spout->replayed == spout->to_replay;
}

int spout_start_over(struct spout *spout, struct error *error)
{
    uint64_t inputs = spout->state.inputs; /* the input in hand may have committed nothing yet */
    intake_free(&spout->intake);
    state_free(&spout->state);
    spout->covered = 0;
    int result = load(spout, error);
    spout->state.inputs = inputs;
    return result;
}

const struct state *spout_state(const struct spout *spout)
{
    return &spout->state;
}

bool spout_expire(struct spout *spout, struct batch *batch)
{
    if (!spout_is_restored(spout))
        return false;
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);
    return intake_expire(&spout->intake, spout->plan->batch_records);
}

static bool are_full_inputs_read(const struct spout *spout)
{
    for (size_t i = spout->current; i < spout->plan->input_count; i++)
        if (input_is_full(&spout->plan->inputs[i]))
            return false;
    return true;
}

/* It does not wait for the other inputs, which may never end. After a restart it goes through the ids again,
 * and spares any that a client has sent since. */
static bool delete_absent(struct spout *spout, struct batch *batch)
{
    const struct text_pool *absent = spout->plan->absent;
    if (spout->absent_passed == text_pool_count(absent) || !are_full_inputs_read(spout))
        return false;
    size_t deleted = 0;
    while (deleted < most_removals(spout) && spout->absent_passed < text_pool_count(absent)) {
        const char *id = text_pool_get(absent, spout->absent_passed++);
        uint32_t record = id_table_record(&spout->intake.ids, id);
        if (record == ID_VACANT)
            continue;
        const struct origin *origin = state_origin_of(&spout->state, record);
        if (origin->run == spout->state.run && !strcmp(origin->input_name, PUT_INPUT_NAME))
            continue;
        intake_delete_id(&spout->intake, id, NULL);
        deleted++;
    }
    if (deleted)
        checkpoint_write_erasure(&batch->parts[PART_WRITES]);
    return deleted > 0;
}

static int require_same_rows(const struct spout *spout, const struct input *input, struct error *error)
{
    if (!input_is_full(input) || spout->rows_of_input == input->full_rows)
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "%s changed while it was being read, so no absent record was deleted; run again once it has "
        "been written whole",
        input->table.name);
}

enum spout_result spout_next(struct spout *spout, enum spout_order order, struct batch *batch,
                             struct error *error)
{
    if (!spout_is_restored(spout))
        return replay(spout, batch, error);
    intake_begin(&spout->intake, batch, (uint32_t)spout->state.records);
    if (order == SPOUT_HOLD)
        return SPOUT_WAIT;
    spout->most_rows =
        min_size(spout->plan->batch_records, order == SPOUT_SMALL_BATCH ? SPOUT_SMALL_BATCH_ROWS : SIZE_MAX);
    for (; spout->current < spout->plan->input_count; spout->current++) {
        if (order != SPOUT_STOP && delete_absent(spout, batch))
            return SPOUT_BATCH;
        struct input *input = &spout->plan->inputs[spout->current];
        enum spout_result result =
            order == SPOUT_STOP && !input->spool ? SPOUT_END : read_input(spout, input, batch, error);
        if (result != SPOUT_END)
            return result;
        if (order != SPOUT_STOP && require_same_rows(spout, input, error))
            return SPOUT_FAILED;
        close_input(spout);
    }
    return order != SPOUT_STOP && delete_absent(spout, batch) ? SPOUT_BATCH : SPOUT_END;
}

int spout_descriptor(const struct spout *spout)
{
    const struct input *input = spout->input;
    return input && input->type->descriptor ? input->type->descriptor(input) : -1;
}

bool spout_committed(struct spout *spout, uint64_t committed, uint64_t on_disk)
{
    size_t left = 0;
    for (size_t i = 0; i < spout->receipts.count; i++) {
        struct receipt receipt = spout->receipts.items[i];
        const struct source_type *type = receipt.input->type;
        if (left || receipt.batch > (type->awaits_disk ? on_disk : committed)) {
            spout->receipts.items[left++] = receipt;
            continue;
        }
        type->acknowledge(receipt.input, &(struct source_position){receipt.counts, receipt.token});
        free(receipt.token);
    }
    spout->receipts.count = left;
    return left > 0;
}

struct source_lag spout_lag(struct spout *spout)
{
    const struct input *open = spout->input;
    struct source_lag lag = {0};
    if (open && open->type->lag)
        lag = open->type->lag(spout->input);
    else if (open)
        lag.bytes = open->size - min_size(open->size, spout->offset);
    for (size_t i = spout->current + (open != NULL); i < spout->plan->input_count; i++)
        lag.bytes += spout->plan->inputs[i].size;
    return lag;
}

uint64_t spout_progress(const struct spout *spout)
{
    return spout->bytes_of_earlier_inputs + spout->offset;
}

uint64_t spout_rows_read(const struct spout *spout)
{
    return spout->rows_read;
}

struct row_tally spout_tally(const struct spout *spout)
{
    return spout->tally;
}

uint64_t spout_rejected_rows(const struct spout *spout)
{
    return spout->intake.rejects.rows.count;
}
