/* The intake's ways of removing a record: by a row that deletes or replaces it or clears its input, and by
 * expiry. */
#include <math.h>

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
    recency_remove(&intake->recency, &intake->ids, holder);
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

static void note_deletion_time(struct intake *intake, const struct id_holder *holder,
                               const struct record *request)
{
    const struct recency *recency = &intake->recency;
    if (!recency->read)
        return;
    struct written_at time = recency->read(request ? request->fields[recency->field] : "");
    if (!isfinite(time.day_first) && holder->record != ID_VACANT)
        time = recency_of(recency, &intake->ids, holder);
    if (isfinite(time.day_first))
        forgotten_add_deletion(&intake->forgotten, id_table_id(&intake->ids, holder), time,
                               &intake->batch->parts[PART_WRITES]);
}

void intake_delete_id(struct intake *intake, const char *id, const struct record *request)
{
    struct id_holder *holder = id_table_holder(&intake->ids, id);
    note_deletion_time(intake, holder, request);
    if (holder->record == ID_VACANT)
        erase_rejects(intake, id);
    else
        intake_delete_holder(intake, holder, ID_VACANT);
}
