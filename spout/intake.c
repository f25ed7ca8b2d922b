#include "spout/intake.h"

#include "spout/absent.h"
#include "spout/cell_terms.h"
#include "spout/columns.h"
#include "spout/layout.h"
#include "spout/named_sources.h"

#define TOO_LONG_ID "its id is longer than the limit of 16 KB"
#define LATE "by --newest it is older than the record that has its id"
#define LATE_FOR_DELETED "by --newest it is older than the deletion of its id"
#define FORGOTTEN_ROW "it was forgotten (--readmit takes it back)"
#define FORGOTTEN_ID                                                                                         \
    "its id was forgotten; if someone else has that id now, feed their row alone with --readmit"
#define TOO_MANY_TERMS "it has more than the limit of 65,535 terms"

void intake_free(struct intake *intake)
{
    id_table_free(&intake->ids);
    ledger_free(&intake->decisions);
    ages_free(&intake->stored_ages);
    recency_free(&intake->recency);
    expiry_free(&intake->expiry);
    rejected_rows_free(&intake->rejects);
    carried_free(&intake->carried);
    forgotten_free(&intake->forgotten);
    row_log_flush(&intake->reject_log, true);
    row_log_flush(&intake->forgotten_log, true);
    row_log_flush(&intake->late_log, true);
    buffer_free(&intake->stored_rows);
    buffer_free(&intake->id);
    buffer_free(&intake->joined);
    buffer_free(&intake->scratch);
}

void intake_begin(struct intake *intake, struct batch *batch, uint32_t first_record)
{
    expiry_tick(&intake->expiry);
    row_log_flush(&intake->reject_log, false);
    row_log_flush(&intake->forgotten_log, false);
    row_log_flush(&intake->late_log, false);
    intake->batch = batch;
    batch->header.first_record = first_record;
    intake->stored_rows.size = 0;
    intake->store_row = write_begin(&intake->stored_rows, WRITE_RPUSH, KEY_RECORDS);
}

void intake_end(struct intake *intake)
{
    struct buffer *writes = &intake->batch->parts[PART_WRITES];
    buffer_append(writes, intake->stored_rows.bytes, intake->stored_rows.size);
    write_number_field(writes, KEY_META, "records", intake->state->records);
    write_number_field(writes, KEY_META, "repeated", intake->state->repeated);
    write_number_field(writes, KEY_META, "deletions", intake->state->deletions);
    write_number_field(writes, KEY_META, "inputs", intake->state->inputs);
    if (intake->state->kept_out)
        write_number_field(writes, KEY_META, "kept_out", intake->state->kept_out);
    if (intake->state->late)
        write_number_field(writes, KEY_META, "late", intake->state->late);
    if (intake->batch->header.record_count)
        expiry_note_batch(&intake->expiry, (uint32_t)intake->state->records);
    expiry_write(&intake->expiry, intake->state, &intake->rejects, writes);
}

/* A record on its way into the batch, which can still be taken back. */
struct draft {
    size_t records_start, terms_start;
    uint64_t content;
};

static struct draft draft_record(struct intake *intake, const struct record *record)
{
    const struct schema *schema = &intake->state->schema;
    struct buffer *records = &intake->batch->parts[PART_RECORDS], *terms = &intake->batch->parts[PART_TERMS];
    struct draft draft = {records->size, terms->size, 0};
    buffer_append(records, record->id, strlen(record->id) + 1);
    size_t starts[RECORD_MOST_FIELDS + 1];
    starts[0] = records->size;
    for (size_t field = 0; field < schema->names.count; field++) {
        buffer_append(records, record->fields[field], strlen(record->fields[field]) + 1);
        starts[field + 1] = records->size;
    }
    draft.content = hash_bytes(records->bytes + starts[0], records->size - starts[0]);

    buffer_reserve(records, CELL_TERMS_OVERREAD);
    if (intake->parts & PART_BIT(PART_TERMS) && !batch_has(intake->batch, BATCH_COVERED))
        cell_terms_append_record(terms, intake->settings, schema, records->bytes, starts, &intake->scratch);
    buffer_append_byte(terms, '\n');
    return draft;
}

static void discard(struct intake *intake, struct draft draft)
{
    intake->batch->parts[PART_RECORDS].size = draft.records_start;
    intake->batch->parts[PART_TERMS].size = draft.terms_start;
}

static bool has_too_many_terms(const struct intake *intake, struct draft draft)
{
    const struct buffer *terms = &intake->batch->parts[PART_TERMS];
    size_t count = 0;
    if (terms->size - draft.terms_start > 2 * RECORD_MOST_TERMS)
        for (size_t i = draft.terms_start; i < terms->size; i++)
            count += terms->bytes[i] == ' ' || terms->bytes[i] == TERMS_CELL_END;
    return count > RECORD_MOST_TERMS;
}

static void give_id(struct intake *intake, const struct record *record, struct id_holder *holder,
                    struct id_holder held, int64_t time)
{
    *holder = held;
    recency_add(&intake->recency, &intake->ids, holder, record);
    intake->has_references |= batch_has(intake->batch, BATCH_REFERENCE);
    expiry_add(&intake->expiry, &intake->ids, holder, time, held.record < intake->state->records);
}

void intake_replay(struct intake *intake, const struct record *record)
{
    struct draft draft = draft_record(intake, record);
    if (*record->id)
        give_id(
            intake, record, id_table_holder(&intake->ids, record->id),
            (struct id_holder){record->number, ages_of(&intake->stored_ages, record->number), draft.content},
            batch_has(intake->batch, BATCH_REFERENCE) ? EXPIRY_NEVER
                                                      : expiry_time_of_stored(&intake->expiry, record));
    intake->batch->header.record_count++;
}

const char *intake_query(struct intake *intake, const char *packed)
{
    const char *next = record_unpack(&intake->record, packed, intake->state->schema.names.count);
    struct draft draft = draft_record(intake, &intake->record);
    if (has_too_many_terms(intake, draft)) { /* as no stored record has, it is left to match none */
        intake->batch->parts[PART_TERMS].size = draft.terms_start;
        buffer_append_byte(&intake->batch->parts[PART_TERMS], '\n');
    }
    intake->batch->header.record_count++;
    return next;
}

static bool reject(struct intake *intake, const struct input *input, const struct row *row,
                   const char *reason)
{
    if (intake->settings->strict) {
        intake->refusal = reason;
        return false;
    }
    intake->rejected++;
    struct buffer *text = &intake->scratch;
    text->size = 0;
    text_append_repaired(text, row->text, row->length);
    buffer_append_byte(text, '\0');
    size_t id_start = text->size;
    text_append_repaired(text, intake->id.bytes, intake->id.size);
    const char *original = buffer_text(text);
    char *placed = row->place ? memory_format("%s: %s", row->place, reason) : NULL;
    rejected_rows_add(&intake->rejects,
                      &(struct reject){row->line, placed ? placed : reason, original, input->table.name,
                                       original + id_start},
                      &intake->batch->parts[PART_WRITES]);
    free(placed);
    if (intake->logs_rejects)
        row_log_note(&intake->reject_log, input, row, reason);
    return true;
}

/* Why the row is not a record, or NULL. */
static const char *row_fault(const struct input *input, const struct row *row)
{
    if (row->problem)
        return row->problem;
    /* In a database's key an empty text is a value like any other. In a file it is a gap. */
    for (size_t i = 0; row->effect == ROW_ADDS && i < input->id_parts.count; i++)
        if (!*row_cell(row, input->id_parts.items[i]))
            return "a part of its id is empty";
    for (size_t i = 0; i < input->id_parts.count; i++)
        if (*row_cell(row, input->id_parts.items[i]))
            return NULL;
    return input->id_column != SCHEMA_NONE && !*row_cell(row, input->id_column) ? "its id is empty" : NULL;
}

static void read_id(struct intake *intake, const struct input *input, const struct row *row,
                    const char *id_prefix)
{
    intake->id.size = 0;
    if (id_prefix) {
        buffer_append_text(&intake->id, id_prefix);
        buffer_append_byte(&intake->id, ':');
    }
    layout_append_id(input, row, &intake->id);
    intake->record.id = buffer_text(&intake->id);
}

/* A reference list and the other inputs must not replace or delete each other's records. */
static const char *reference_fault(struct intake *intake, const struct input *input)
{
    if (!input->is_reference && !intake->has_references)
        return NULL;
    uint32_t record = id_table_holder(&intake->ids, intake->record.id)->record;
    if (record >= intake->batch->header.first_record ||
        state_origin_of(intake->state, record)->is_reference == input->is_reference)
        return NULL;
    return input->is_reference
               ? "a record that is not of the reference has its id (keep the inputs apart with --prefix-ids)"
               : "a row of the reference has its id (keep the inputs apart with --prefix-ids)";
}

static bool asks_for_deletion(const struct intake *intake, const struct spout_settings *source,
                              uint32_t field)
{
    return field != SCHEMA_NONE && !strcmp(intake->record.fields[field], source->delete_when.items[1]);
}

/* Why `intake->record` comes too late for the holder of its id, or NULL. */
static const char *lateness(struct intake *intake, const struct id_holder *holder)
{
    struct recency *recency = &intake->recency;
    struct written_at deleted;
    if (!recency->read)
        return NULL;
    if (holder->record != ID_VACANT)
        return recency_is_before(recency, &intake->record, recency_of(recency, &intake->ids, holder)) ? LATE
                                                                                                      : NULL;
    return !intake->settings->readmit &&
                   forgotten_find_deletion(&intake->forgotten, intake->record.id, &deleted) &&
                   recency_is_before(recency, &intake->record, deleted)
               ? LATE_FOR_DELETED
               : NULL;
}

/* Returns whether the row is late, and then counts it. A database's change events come in the order of the
 * changes, whatever a column says. */
static bool pass_over_if_late(struct intake *intake, const struct input *input, const struct row *row,
                              const struct id_holder *holder)
{
    const char *reason = row->effect == ROW_ADDS ? lateness(intake, holder) : NULL;
    if (!reason)
        return false;
    intake->state->late++;
    row_log_note(&intake->late_log, input, row, reason);
    return true;
}

/* Whether a row that deletes or replaces the holder's record must begin the next batch. The bolts apply all
 * of a batch's deletions at once, before its records. That gives the same clusters as the rows' own order,
 * but other stable ids: a cluster would lose its id if one row joined it and a later row deleted its only
 * other record. */
static bool removal_must_wait(const struct intake *intake, const struct id_holder *holder)
{
    const struct batch *batch = intake->batch;
    if (holder->record == ID_VACANT)
        return false;
    return intake->state->has_stable_ids ? batch->header.record_count || batch->parts[PART_DELETIONS].size
                                         : holder->record >= batch->header.first_record;
}

/* Deleting an id that no record has is no fault: the row may have come twice, or before the one that adds it.
 */
static bool take_deletion(struct intake *intake, const struct input *input, const struct row *row)
{
    const struct id_holder *holder = id_table_holder(&intake->ids, intake->record.id);
    if (pass_over_if_late(intake, input, row, holder))
        return true;
    if (removal_must_wait(intake, holder))
        return false;
    intake_delete_id(intake, intake->record.id, row->effect == ROW_ADDS ? &intake->record : NULL);
    intake->state->deletions++;
    return true;
}

/* A full export updates what earlier ones gave, but not its own rows. */
static bool updates(const struct input *input, const struct row *row)
{
    return row->effect == ROW_REPLACES || input->source->on_repeated_id == REPEATED_ID_UPDATE ||
           (input_is_full(input) && !absent_is_repeat(input, row));
}

/* See `take_back` in forgotten.h. */
static struct buffer *readmission(struct intake *intake)
{
    return intake->settings->readmit ? &intake->batch->parts[PART_WRITES] : NULL;
}

static bool is_a_forgotten_reject(struct intake *intake, const struct row *row)
{
    if (!intake->forgotten.has_texts)
        return false;
    struct buffer *text = &intake->scratch;
    text->size = 0;
    text_append_repaired(text, row->text, row->length);
    const char *repaired = buffer_text(text);
    return forgotten_has_text(&intake->forgotten, hash_bytes(repaired, strlen(repaired)),
                              readmission(intake));
}

/* A row's number says nothing of whom it is about. A broken row cannot show that it is somebody else's. */
static bool has_a_forgotten_id(const struct intake *intake, const struct input *input, const struct row *row,
                               bool is_broken)
{
    if (intake->settings->readmit || (input->id_column == SCHEMA_NONE && !row->name))
        return false;
    enum ban ban = forgotten_ban_on_id(&intake->forgotten, intake->record.id);
    return ban == BAN_ALL ||
           (ban == BAN_UPDATES && (is_broken || updates(input, row) || input_is_full(input)));
}

static bool keep_out(struct intake *intake, const struct input *input, const struct row *row,
                     const char *reason)
{
    intake->state->kept_out++;
    row_log_note(&intake->forgotten_log, input, row, reason);
    return true;
}

static void accept_record(struct intake *intake, struct id_holder *holder, struct draft draft, int64_t time)
{
    struct aged_record aged = {(uint32_t)intake->state->records, (uint32_t)intake->state->records};
    if (holder->record != ID_VACANT) {
        aged.age = holder->age;
        intake_delete_holder(intake, holder, aged.record);
        buffer_append(&intake->batch->parts[PART_AGES], &aged, sizeof aged);
        ages_write(&intake->batch->parts[PART_WRITES], aged);
    } else {
        forgotten_release_id(&intake->forgotten, intake->record.id, &intake->batch->parts[PART_WRITES]);
    }
    give_id(intake, &intake->record, holder, (struct id_holder){aged.record, aged.age, draft.content}, time);
    intake->state->records++;
    const struct buffer *records = &intake->batch->parts[PART_RECORDS];
    rows_write_record(intake->store_row, records->bytes + draft.records_start,
                      records->size - draft.records_start, &intake->scratch);
    intake->batch->header.record_count++;
}

const char *intake_id_of(struct intake *intake, const struct input *input, const struct row *row,
                         const char *id_prefix)
{
    read_id(intake, input, row, id_prefix);
    return intake->record.id;
}

bool intake_row(struct intake *intake, const struct input *input, const struct row *row,
                const char *id_prefix)
{
    read_id(intake, input, row, id_prefix);
    dictionary_prefetch(&intake->ids.ids, hash_bytes(intake->id.bytes, intake->id.size));
    if (is_a_forgotten_reject(intake, row))
        return keep_out(intake, input, row, FORGOTTEN_ROW);
    const char *fault = row_fault(input, row);
    if (fault && has_a_forgotten_id(intake, input, row, true))
        return keep_out(intake, input, row, FORGOTTEN_ID);
    if (fault || (fault = reference_fault(intake, input)))
        return reject(intake, input, row, fault);
    layout_read(input, &intake->state->schema, row, intake->record.fields, &intake->joined);
    if (row->effect == ROW_DELETES || asks_for_deletion(intake, input->source, input->deletion_field))
        return take_deletion(intake, input, row);
    if (intake->id.size > RECORD_MOST_ID_BYTES)
        return reject(intake, input, row, TOO_LONG_ID);
    bool id_lasts = !id_prefix || (input_source_name(input) && input->id_column != SCHEMA_NONE);
    if (forgotten_has_record(&intake->forgotten, &intake->record, id_lasts, readmission(intake)))
        return keep_out(intake, input, row, FORGOTTEN_ROW);
    if (has_a_forgotten_id(intake, input, row, false))
        return keep_out(intake, input, row, FORGOTTEN_ID);
    int64_t time = EXPIRY_NEVER;
    if (!input->is_reference && (fault = expiry_time_of_new(&intake->expiry, &intake->record, &time)))
        return reject(intake, input, row, fault);
    struct draft draft = draft_record(intake, &intake->record);
    struct id_holder *holder = id_table_holder(&intake->ids, intake->record.id);
    bool is_held = holder->record != ID_VACANT;
    /* A record that is due keeps its id from no row, wherever the batches happen to end. */
    bool is_live =
        is_held && (input->is_reference || !expiry_is_due_by(&intake->expiry, &intake->ids, holder, time));

    if (has_too_many_terms(intake, draft)) {
        reject(intake, input, row, TOO_MANY_TERMS);
    } else if (is_live && holder->content == draft.content) {
        intake->state->repeated++;
    } else if (is_live && !updates(input, row)) {
        reject(
            intake, input, row,
            "an earlier row has its id and other content (name another id column with --id, keep inputs "
            "apart with --prefix-ids or --source, or replace the record with --set on_repeated_id=update)");
    } else if ((is_live || !is_held) && pass_over_if_late(intake, input, row, holder)) {
        /* It has been counted. */
    } else if (removal_must_wait(intake, holder)) {
        discard(intake, draft);
        return false;
    } else {
        if (is_held && !is_live)
            intake_delete_holder(intake, holder, ID_VACANT);
        accept_record(intake, holder, draft, time);
        return true;
    }
    discard(intake, draft);
    return !intake->refusal;
}

static const char *put_fault(struct intake *intake, const struct id_holder *holder, int64_t *time)
{
    if (holder->record != ID_VACANT && state_origin_of(intake->state, holder->record)->is_reference)
        return "a row of the reference has its id";
    if (strlen(intake->record.id) > RECORD_MOST_ID_BYTES)
        return TOO_LONG_ID;
    const struct spout_settings *source = named_source_of_id(intake->settings, intake->record.id);
    const struct text_list *rule = &source->delete_when;
    if (rule->count &&
        asks_for_deletion(intake, source, columns_find(&intake->state->schema.names, rule->items[0])))
        return "by delete_when it stands for a deletion; delete its id instead";
    const char *late = lateness(intake, holder);
    return late ? late : expiry_time_of_new(&intake->expiry, &intake->record, time);
}

const char *intake_put(struct intake *intake, const char *packed, struct put *put)
{
    const char *end = record_unpack(&intake->record, packed, intake->state->schema.names.count);
    struct draft draft = draft_record(intake, &intake->record);
    struct id_holder *holder = id_table_holder(&intake->ids, intake->record.id);
    int64_t time = 0;
    const char *fault = has_too_many_terms(intake, draft) ? TOO_MANY_TERMS : put_fault(intake, holder, &time);
    bool is_held = holder->record != ID_VACANT;
    bool is_live = !fault && is_held && !expiry_is_due_by(&intake->expiry, &intake->ids, holder, time);
    put->result = fault                              ? PUT_REJECTED
                  : !is_live                         ? PUT_ADDED
                  : holder->content == draft.content ? PUT_UNCHANGED
                                                     : PUT_UPDATED;
    snprintf(put->reason, sizeof put->reason, "%s", fault ? fault : "");
    intake->state->repeated += put->result == PUT_UNCHANGED;
    if (!fault) /* a client that sends a forgotten record means to have it back */
        forgotten_has_record(&intake->forgotten, &intake->record, true, &intake->batch->parts[PART_WRITES]);
    if (put->result == PUT_ADDED && is_held)
        intake_delete_holder(intake, holder, ID_VACANT);
    if (put->result == PUT_ADDED || put->result == PUT_UPDATED)
        accept_record(intake, holder, draft, time);
    else
        discard(intake, draft);
    put->record = holder->record;
    return end;
}

int intake_check_refusal(const struct intake *intake, const struct input *input, const struct row *row,
                         struct error *error)
{
    if (!intake->refusal)
        return 0;
    if (row->place)
        return error_set(error, STATUS_USAGE, "%s, %s: %s; run without --strict to set it aside",
                         input->table.name, row->place, intake->refusal);
    return error_set(error, STATUS_USAGE,
                     "%s:%llu: %s; mend the row, or run without --strict to set it aside", input->table.name,
                     (unsigned long long)row->line, intake->refusal);
}
