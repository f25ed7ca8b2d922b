/* The intake's ways of removing a record: by a row that deletes or replaces it or clears its input, by
 * expiry, and by `forget`.
 */
#include "redis/baseline.h"
#include "spout/intake.h"

static void erase_rejects(struct intake *intake, const char *id)
{
    for (uint32_t row; (row = rejected_rows_take(&intake->rejects, id)) != NO_REJECT;) {
        rejected_rows_erase(&intake->rejects, row, NULL, &intake->batch->parts[PART_WRITES]);
        intake->batch->header.flags |= BATCH_REMOVES;
    }
}

void intake_delete_holder(struct intake *intake, struct id_holder *holder, uint32_t successor)
{
    decide_for_successor(&intake->decisions, holder->record, successor, intake->batch);
    buffer_append(&intake->batch->parts[PART_DELETIONS], &holder->record, sizeof holder->record);
    rows_write_deletion(&intake->batch->parts[PART_WRITES], holder->record);
    if (holder->age != holder->record)
        ages_write_deletion(&intake->batch->parts[PART_WRITES], holder->record);
    if (successor == ID_VACANT) {
        const char *id = id_table_id(&intake->ids, holder);
        baseline_write_departure(&intake->batch->parts[PART_WRITES], intake->state, id, holder->age);
        erase_rejects(intake, id);
    }
    holder->record = ID_VACANT;
}

bool intake_expire(struct intake *intake, size_t most)
{
    struct buffer *writes = &intake->batch->parts[PART_WRITES];
    if (expiry_erase_rejects(&intake->expiry, &intake->rejects, most, writes))
        intake->batch->header.flags |= BATCH_REMOVES;
    for (struct id_holder *due; most && (due = expiry_next_due(&intake->expiry, &intake->ids, writes));
         most--)
        intake_delete_holder(intake, due, ID_VACANT);
    expiry_write(&intake->expiry, intake->state, &intake->rejects, writes);
    return writes->size > 0;
}

bool intake_clear_input(struct intake *intake, const struct input *input, size_t most)
{
    size_t deleted = 0;
    for (; deleted < most && intake->cleared < intake->ids.holders.count; intake->cleared++) {
        struct id_holder *holder = &intake->ids.holders.items[intake->cleared];
        if (holder->record == ID_VACANT ||
            state_origin_of(intake->state, holder->record)->input != intake->batch->header.input)
            continue;
        intake_delete_holder(intake, holder, ID_VACANT);
        deleted++;
    }
    if (deleted)
        return true;
    struct rejected_rows *rejects = &intake->rejects;
    uint32_t file = dictionary_find(&rejects->words, input->table.name, strlen(input->table.name));
    for (uint32_t row = 0; row < rejects->texts_end; row++)
        if (rejects->rows.items[row].file == file &&
            rejected_rows_erase(rejects, row, NULL, &intake->batch->parts[PART_WRITES]))
            intake->batch->header.flags |= BATCH_REMOVES;
    intake->cleared = 0;
    intake->state->deletions++;
    return false;
}

/* An id that starts with its input's name does not last: the same row has another in tomorrow's file. */
static int keep_record_out(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct intake *intake = context;
    const char *input = state_origin_of(intake->state, record->number)->input_name;
    bool is_prefixed = !strncmp(record->id, input, strlen(input)) && record->id[strlen(input)] == ':';
    forgotten_add_record(&intake->forgotten, &intake->state->schema, record, !is_prefixed,
                         &intake->batch->parts[PART_WRITES]);
    return 0;
}

int intake_forget(struct intake *intake, struct store *store, const struct text_list *ids, bool *found,
                  struct error *error)
{
    struct buffer *writes = &intake->batch->parts[PART_WRITES];
    if (forgotten_prepare(&intake->forgotten, writes, error))
        return -1;
    intake->batch->header.flags |= BATCH_REMOVES;
    u32_array records = {0}, ages = {0};
    for (size_t i = 0; i < ids->count; i++) {
        for (uint32_t row; (row = rejected_rows_take(&intake->rejects, ids->items[i])) != NO_REJECT;) {
            forgotten_add_text(&intake->forgotten, intake->rejects.rows.items[row].text_hash, writes);
            found[i] |= rejected_rows_erase(&intake->rejects, row, "erased on request", writes);
        }
        struct id_holder *holder = id_table_holder(&intake->ids, ids->items[i]);
        array_push(&ages, holder->record == ID_VACANT ? UINT32_MAX : holder->age);
        if (holder->record == ID_VACANT)
            continue;
        found[i] = true;
        array_push(&records, holder->record);
        intake_delete_holder(intake, holder, ID_VACANT);
    }
    bool failed =
        rows_pick_records(store, &intake->state->schema, &records, keep_record_out, intake, error) ||
        baseline_write_erasures(store, ids, ages.items, writes, error);
    array_free(&records);
    array_free(&ages);
    return failed ? -1 : 0;
}

bool intake_delete_id(struct intake *intake, const char *id)
{
    struct id_holder *holder = id_table_holder(&intake->ids, id);
    if (holder->record == ID_VACANT)
        erase_rejects(intake, id);
    else if (holder->record < intake->batch->header.first_record)
        intake_delete_holder(intake, holder, ID_VACANT);
    return holder->record == ID_VACANT;
}
