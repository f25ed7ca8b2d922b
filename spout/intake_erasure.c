/* The intake's part in `forget`. */
#include "redis/baseline.h"
#include "spout/intake.h"
#include "spout/named_sources.h"
#include "spout/reject_search.h"

struct erasure {
    struct intake *intake;
    struct buffer *writes;
    enum ban ban; /* on the ids of the records that it deletes */
    struct reject_search search;
    uint32_t rejects_seen;
};

/* Whether the state has ever replaced or deleted a record, other than by `forget`. */
static bool has_lost_versions(const struct intake *intake)
{
    uint64_t accounted_for = intake->forgotten.records;
    for (size_t i = 0; i < intake->ids.holders.count; i++)
        accounted_for += intake->ids.holders.items[i].record != ID_VACANT;
    return intake->state->dropped + intake->state->records > accounted_for;
}

/* An id that starts with its file's name does not last: the same row has another in tomorrow's file. */
static bool has_lasting_id(const struct intake *intake, const struct record *record)
{
    const char *input = state_origin_of(intake->state, record->number)->input_name;
    return strncmp(record->id, input, strlen(input)) || record->id[strlen(input)] != ':' ||
           named_source_find(intake->settings, input);
}

static int keep_record_out(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct erasure *erasure = context;
    struct intake *intake = erasure->intake;
    /* The ban on its id would not do, since that ends when another person is given the id. */
    forgotten_add_record(&intake->forgotten, &intake->state->schema, record, has_lasting_id(intake, record),
                         erasure->writes);
    reject_search_add_record(&erasure->search, &intake->state->schema, record);
    return 0;
}

static void erase_reject(struct erasure *erasure, uint32_t row)
{
    struct rejected_rows *rejects = &erasure->intake->rejects;
    if (rejected_rows_erase(rejects, row, "erased on request", erasure->writes))
        forgotten_add_text(&erasure->intake->forgotten, rejects->rows.items[row].text_hash, erasure->writes);
}

/* A row that shows the id of a stored record is about that record. */
static int erase_reject_if_found(void *context, const struct reject *reject, struct error *error)
{
    (void)error;
    struct erasure *erasure = context;
    uint32_t row = erasure->rejects_seen++;
    if (id_table_record(&erasure->intake->ids, reject->id) == ID_VACANT &&
        reject_search_finds(&erasure->search, reject->row))
        erase_reject(erasure, row);
    return 0;
}

/* Returns whether it had any. */
static bool erase_rejects_with_id(struct erasure *erasure, const char *id)
{
    bool had_any = false;
    for (uint32_t row; (row = rejected_rows_take(&erasure->intake->rejects, id)) != NO_REJECT; had_any = true)
        erase_reject(erasure, row);
    return had_any;
}

int intake_forget(struct intake *intake, struct store *store, const struct text_list *ids, bool *found,
                  struct error *error)
{
    struct buffer *writes = &intake->batch->parts[PART_WRITES];
    if (forgotten_prepare(&intake->forgotten, error))
        return -1;
    intake->batch->header.flags |= BATCH_REMOVES;
    struct erasure erasure = {intake, writes, .ban = has_lost_versions(intake) ? BAN_ALL : BAN_UPDATES};
    u32_array records = {0}, ages = {0};
    for (size_t i = 0; i < ids->count; i++) {
        const char *id = ids->items[i];
        found[i] |= erase_rejects_with_id(&erasure, id);
        if (intake->state->schema.id_name)
            reject_search_add_id(&erasure.search, id);
        struct id_holder *holder = id_table_holder(&intake->ids, id);
        forgotten_add_id(&intake->forgotten, id, holder->record == ID_VACANT ? BAN_ALL : erasure.ban, writes);
        array_push(&ages, holder->record == ID_VACANT ? UINT32_MAX : holder->age);
        if (holder->record == ID_VACANT)
            continue;
        found[i] = true;
        array_push(&records, holder->record);
        intake_delete_holder(intake, holder, ID_VACANT);
    }
    forgotten_count_records(&intake->forgotten, records.count, writes);
    if (carried_is_among(&intake->carried, ids))
        carried_drop(&intake->carried, intake->batch);
    bool failed =
        rows_pick_records(store, &intake->state->schema, &records, keep_record_out, &erasure, error) ||
        (intake->rejects.texts_end && rows_each_reject(store, erase_reject_if_found, &erasure, error)) ||
        baseline_write_erasures(store, ids, ages.items, writes, error);
    reject_search_free(&erasure.search);
    array_free(&records);
    array_free(&ages);
    return failed ? -1 : 0;
}
