#include "spout/carried.h"

#include "common/text/csv.h"
#include "redis/writes.h"

#define CARRIED_FIELD "carried"

int carried_load(struct carried *carried, const struct schema *schema, struct store *store,
                 struct error *error)
{
    struct buffer row = {0};
    int result = store_hash_get(store, KEY_META, CARRIED_FIELD, &row, error);
    if (row.size) /* the state may have gained columns since */
        for (size_t cells = csv_unpack_row(&carried->cells, row.bytes, row.size);
             cells < 2 + schema->names.count; cells++)
            buffer_append_byte(&carried->cells, '\0');
    buffer_free(&row);
    return result;
}

void carried_free(struct carried *carried)
{
    buffer_free(&carried->cells);
}

void carried_set(struct carried *carried, const struct schema *schema, const struct record *old,
                 const char *new_id, struct batch *batch)
{
    struct buffer *cells = &carried->cells, row = {0};
    cells->size = 0;
    buffer_append(cells, old->id, strlen(old->id) + 1);
    buffer_append(cells, new_id, strlen(new_id) + 1);
    for (size_t field = 0; field < schema->names.count; field++)
        buffer_append(cells, old->fields[field], strlen(old->fields[field]) + 1);
    csv_append_packed_row(&row, cells->bytes, cells->size);
    write_field(&batch->parts[PART_WRITES], KEY_META, CARRIED_FIELD, buffer_text(&row));
    buffer_free(&row);
}

void carried_drop(struct carried *carried, struct batch *batch)
{
    carried->cells.size = 0;
    write_add_text(write_begin(&batch->parts[PART_WRITES], WRITE_HDEL, KEY_META), CARRIED_FIELD);
    batch->header.flags |= BATCH_REMOVES;
}

static const char *new_id_of(const struct carried *carried)
{
    return strchr(carried->cells.bytes, '\0') + 1;
}

bool carried_is_from(const struct carried *carried, const char *id)
{
    return carried->cells.size && !strcmp(carried->cells.bytes, id);
}

bool carried_is_among(const struct carried *carried, const struct text_list *ids)
{
    return carried->cells.size &&
           (text_list_has(ids, carried->cells.bytes) || text_list_has(ids, new_id_of(carried)));
}

bool carried_get(const struct carried *carried, const struct schema *schema, const char *id,
                 struct record *record)
{
    if (!carried->cells.size || strcmp(new_id_of(carried), id))
        return false;
    record_unpack(record, new_id_of(carried), schema->names.count);
    return true;
}
