#include "formats/messages/debezium.h"

#include "common/text/text.h"

/* What PostgreSQL and Oracle send for a large value that an update has left alone: as text, and as bytes. */
#define UNAVAILABLE "__debezium_unavailable_value"
#define UNAVAILABLE_BASE64 "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=="

bool debezium_read_cell(struct connect_json *json, const char *prefix, const char *name,
                        enum connect_type type, uint32_t column, struct row *row)
{
    size_t start = row->cells.size;
    enum connect_result result = connect_append(json, prefix, name, type, &row->cells);
    if (result == CONNECT_ABSENT)
        return false;
    if (result == CONNECT_BAD_DECIMAL)
        row_set_problem(row,
                        "its \"%.100s\" is no decimal of up to 38 digits in Base64 (give the connector "
                        "decimal.handling.mode=string)",
                        name);
    buffer_append_byte(&row->cells, '\0');
    row->starts.items[column] = (uint32_t)start;
    return true;
}

static bool read_operation(const char *op, struct row *row)
{
    char shown[40];
    if (!op)
        row_set_problem(row, "it has no \"op\", so it is no change event of Debezium's");
    else if (!strcmp(op, "c") || !strcmp(op, "r") || !strcmp(op, "u"))
        row->effect = ROW_REPLACES;
    else if (!strcmp(op, "d"))
        row->effect = ROW_DELETES;
    else if (!strcmp(op, "t"))
        row_set_problem(row, "it empties the table, which is not done to the records (start a new state)");
    else
        row_set_problem(row, "its \"op\" is \"%s\", which changes no row",
                        text_printable(op, shown, sizeof shown));
    return !row->problem;
}

size_t debezium_read(struct connect_json *event, const struct dictionary *columns, const u32_array *types,
                     struct row *row)
{
    if (!read_operation(connect_find(event, "", "op"), row))
        return 0;
    size_t found = 0;
    for (uint32_t column = 0; column < dictionary_count(columns); column++) {
        found +=
            debezium_read_cell(event, row->effect == ROW_DELETES ? "before." : "after.",
                               text_pool_get(&columns->entries, column), types->items[column], column, row);
        if (!strcmp(row_cell(row, column), UNAVAILABLE) ||
            !strcmp(row_cell(row, column), UNAVAILABLE_BASE64)) {
            array_push(&row->unchanged, column);
            row->starts.items[column] = 0;
        }
    }
    return found;
}
