#include "matching/rows.h"

void rows_free(struct rows *rows)
{
    text_pool_free(&rows->texts);
    array_free(&rows->inputs);
    array_free(&rows->stretches);
}

void rows_add(struct rows *rows, const struct schema *schema, const struct record *record, uint32_t input)
{
    struct buffer *text = &rows->texts.text;
    for (size_t column = 0; column < schema->evidence.count && *record->id; column++) {
        const char *value = record->fields[schema->evidence.items[column]];
        if (column)
            buffer_append_byte(text, '\0');
        if (!schema_is_missing(schema, value))
            buffer_append_text(text, value);
    }
    text_pool_add(&rows->texts, "", 0); /* closes the string that the values have begun */
    if (!rows->stretches.count || input != rows->last_input)
        array_push(&rows->stretches, rows_count(rows));
    rows->last_input = input;
    array_push(&rows->inputs, *record->id ? input : ROW_DELETED);
    rows->live_count += *record->id != '\0';
    rows->held_count += *record->id != '\0';
}

void rows_copy(struct rows *rows, const struct rows *from)
{
    for (uint32_t record = 0; record < rows_count(from); record++) {
        text_pool_add(&rows->texts, text_pool_get(&from->texts, record),
                      text_pool_length(&from->texts, record));
        array_push(&rows->inputs, from->inputs.items[record]);
    }
    for (size_t i = 0; i < from->stretches.count; i++)
        array_push(&rows->stretches, from->stretches.items[i]);
    rows->live_count = from->live_count;
    rows->held_count = from->held_count;
    rows->last_input = from->last_input;
}

struct stretch rows_stretch(const struct rows *rows, uint32_t record)
{
    size_t next = count_below_u32(rows->stretches.items, rows->stretches.count, record + 1);
    return (struct stretch){rows->stretches.items[next - 1],
                            next < rows->stretches.count ? rows->stretches.items[next] : rows_count(rows)};
}

void rows_let_go(struct rows *rows, uint32_t record)
{
    size_t length = text_pool_length(&rows->texts, record);
    rows->held_count -= rows_have(rows, record);
    rows->inputs.items[record] |= ROW_ELSEWHERE;
    memset((char *)text_pool_get(&rows->texts, record), 0, length);
    if (record + 1 < rows_count(rows))
        return;
    text_pool_truncate(&rows->texts, record);
    text_pool_add(&rows->texts, "", 0);
}

void rows_delete(struct rows *rows, uint32_t record)
{
    rows->live_count -= rows_is_live(rows, record);
    rows_let_go(rows, record);
    rows->inputs.items[record] = ROW_DELETED;
}

void rows_take_back(struct rows *rows)
{
    uint32_t last = rows_count(rows) - 1;
    rows_delete(rows, last);
    text_pool_truncate(&rows->texts, last);
    rows->inputs.count = last;
    rows->stretches.count -= rows->stretches.items[rows->stretches.count - 1] == last;
}

void rows_get(const struct rows *rows, uint32_t record, const char **values, uint32_t column_count)
{
    const char *value = text_pool_get(&rows->texts, record);
    for (uint32_t column = 0; column < column_count; column++, value += strlen(value) + 1)
        values[column] = value;
}
