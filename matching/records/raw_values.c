#include "matching/records/raw_values.h"

#define MOST_KEPT_BYTES ((size_t)4 << 20)

void raw_values_free(struct raw_values *raw)
{
    text_pool_free(&raw->rows);
    raw->live_count = 0;
}

void raw_values_clear(struct raw_values *raw)
{
    text_pool_clear(&raw->rows);
    raw->live_count = 0;
}

void raw_values_wipe(struct raw_values *raw)
{
    if (raw->rows.text.capacity > MOST_KEPT_BYTES)
        raw_values_free(raw);
    else if (raw->rows.text.size)
        memset(raw->rows.text.bytes, 0, raw->rows.text.size);
    raw_values_clear(raw);
}

void raw_values_add(struct raw_values *raw, const struct schema *schema, const struct record *record)
{
    struct buffer *text = &raw->rows.text;
    buffer_append_byte(text, *record->id ? 1 : 0);
    for (size_t column = 0; column < schema->evidence.count && *record->id; column++) {
        const char *value = record->fields[schema->evidence.items[column]];
        if (schema_is_missing(schema, value))
            value = "";
        buffer_append(text, value, strlen(value) + 1);
    }
    text_pool_add(&raw->rows, "", 0); /* closes the string that the values have begun */
    raw->live_count += *record->id != '\0';
}

void raw_values_copy(struct raw_values *raw, const struct raw_values *from, uint32_t row)
{
    text_pool_add(&raw->rows, text_pool_get(&from->rows, row), text_pool_length(&from->rows, row));
    raw->live_count += raw_values_is_live(from, row);
}

void raw_values_delete(struct raw_values *raw, uint32_t row)
{
    raw->live_count -= raw_values_is_live(raw, row);
    memset((char *)text_pool_get(&raw->rows, row), 0, text_pool_length(&raw->rows, row));
}

void raw_values_get(const struct raw_values *raw, uint32_t row, const char **values, uint32_t column_count)
{
    const char *value = text_pool_get(&raw->rows, row) + 1;
    for (uint32_t column = 0; column < column_count; column++, value += strlen(value) + 1)
        values[column] = value;
}
