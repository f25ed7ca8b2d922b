#include "spout/unchanged.h"

#include "common/base/log.h"

struct filling {
    struct intake *intake;
    const struct input *input;
    const char *id_prefix;
    const struct row *row;
    struct row *whole;
};

/* A field that `map` joins is made again from its columns, which are fields too. */
static bool is_joined(const struct input *input, uint32_t field)
{
    for (size_t i = 0; i < input->joined_parts.count; i++)
        if (input->joined_parts.items[i].field == field)
            return true;
    return false;
}

static void copy_row(const struct row *row, struct row *whole)
{
    struct row copy = *row;
    copy.cells = whole->cells;
    copy.starts = whole->starts;
    copy.unchanged = (u32_array){0};
    copy.cells.size = copy.starts.count = 0;
    buffer_append(&copy.cells, row->cells.bytes, row->cells.size);
    memcpy(array_extend(&copy.starts, row->starts.count), row->starts.items,
           row->starts.count * sizeof *row->starts.items);
    *whole = copy;
}

static int take_cells(void *untyped, const struct record *record, struct error *error)
{
    (void)error;
    const struct filling *filling = untyped;
    const u32_array *field_columns = &filling->input->field_columns, *unchanged = &filling->row->unchanged;
    struct row *whole = filling->whole;
    copy_row(filling->row, whole);
    for (uint32_t field = 0; field < field_columns->count; field++)
        for (size_t i = 0; i < unchanged->count; i++) {
            if (field_columns->items[field] != unchanged->items[i] || is_joined(filling->input, field))
                continue;
            whole->starts.items[field_columns->items[field]] = (uint32_t)whole->cells.size;
            buffer_append(&whole->cells, record->fields[field], strlen(record->fields[field]) + 1);
        }
    return 0;
}

static const char *successor_id(const struct filling *filling)
{
    return intake_id_of(filling->intake, filling->input, filling->row->successor, filling->id_prefix);
}

static int carry(void *untyped, const struct record *record, struct error *error)
{
    (void)error;
    const struct filling *filling = untyped;
    struct intake *intake = filling->intake;
    carried_set(&intake->carried, &intake->state->schema, record, successor_id(filling), intake->batch);
    return 0;
}

static enum read_result visit_committed(struct store *store, uint32_t record, record_visitor *visit,
                                        struct filling *filling, struct error *error)
{
    uint64_t committed;
    if (store_hash_get_number(store, KEY_META, "records", &committed, error))
        return READ_FAILED;
    if (record >= committed)
        return READ_WAIT;
    return rows_each_record(store, &filling->intake->state->schema, record, 1, visit, filling, error)
               ? READ_FAILED
               : READ_ROW;
}

/* A forgotten person stays so under the new key. */
static enum read_result change_key(struct store *store, const char *old_id, struct filling *filling,
                                   struct error *error)
{
    struct intake *intake = filling->intake;
    uint32_t record = id_table_record(&intake->ids, old_id);
    if (record != ID_VACANT)
        return visit_committed(store, record, carry, filling, error);
    if (forgotten_ban_on_id(&intake->forgotten, old_id) != BAN_NONE)
        forgotten_add_id(&intake->forgotten, successor_id(filling), BAN_ALL,
                         &intake->batch->parts[PART_WRITES]);
    return READ_ROW;
}

enum read_result unchanged_fill(struct intake *intake, struct store *store, const struct input *input,
                                const char *id_prefix, const struct row **row, struct row *whole,
                                struct error *error)
{
    const struct row *given = *row;
    if (given->problem || !(given->unchanged.count || given->successor))
        return READ_ROW;
    struct filling filling = {intake, input, id_prefix, given, whole};
    const char *id = intake_id_of(intake, input, given, id_prefix);
    if (given->successor)
        return change_key(store, id, &filling, error);
    uint32_t record = id_table_record(&intake->ids, id);
    *row = whole;
    if (record != ID_VACANT)
        return visit_committed(store, record, take_cells, &filling, error);
    if (carried_get(&intake->carried, &intake->state->schema, id, &intake->record))
        return take_cells(&filling, &intake->record, error) ? READ_FAILED : READ_ROW;
    *row = given;
    log_warning("%s, %s: it leaves \"%s\" unchanged, but no record has its id, so that cell stays empty",
                input->table.name, given->place, input->table.columns.items[given->unchanged.items[0]]);
    return READ_ROW;
}

void unchanged_pass(struct intake *intake, const struct input *input, const char *id_prefix,
                    const struct row *row)
{
    if (intake->carried.cells.size && row->effect != ROW_ADDS &&
        (row->effect != ROW_DELETES ||
         !carried_is_from(&intake->carried, intake_id_of(intake, input, row, id_prefix))))
        carried_drop(&intake->carried, intake->batch);
}
