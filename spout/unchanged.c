#include "spout/unchanged.h"

#include "redis/rows.h"

struct filling {
    const struct input *input;
    const u32_array *columns;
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

static int take_cells(void *untyped, const struct record *record, struct error *error)
{
    (void)error;
    const struct filling *filling = untyped;
    const u32_array *field_columns = &filling->input->field_columns;
    struct row *whole = filling->whole;
    for (uint32_t field = 0; field < field_columns->count; field++)
        for (size_t i = 0; i < filling->columns->count; i++) {
            if (field_columns->items[field] != filling->columns->items[i] || is_joined(filling->input, field))
                continue;
            whole->starts.items[field_columns->items[field]] = (uint32_t)whole->cells.size;
            buffer_append(&whole->cells, record->fields[field], strlen(record->fields[field]) + 1);
        }
    return 0;
}

int unchanged_fill(struct store *store, const struct schema *schema, uint32_t record,
                   const struct input *input, const struct row *row, struct row *whole, struct error *error)
{
    uint64_t committed;
    if (store_hash_get_number(store, KEY_META, "records", &committed, error))
        return -1;
    if (record >= committed)
        return UNCHANGED_LATER;
    struct row copy = *row;
    copy.cells = whole->cells;
    copy.starts = whole->starts;
    copy.unchanged = (u32_array){0};
    copy.cells.size = copy.starts.count = 0;
    buffer_append(&copy.cells, row->cells.bytes, row->cells.size);
    memcpy(array_extend(&copy.starts, row->starts.count), row->starts.items,
           row->starts.count * sizeof *row->starts.items);
    *whole = copy;
    return rows_each_record(store, schema, record, 1, take_cells,
                            &(struct filling){input, &row->unchanged, whole}, error);
}
