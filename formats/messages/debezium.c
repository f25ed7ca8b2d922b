#include "formats/messages/debezium.h"

#include "common/base/numbers.h"
#include "common/containers/hash.h"
#include "formats/messages/untyped.h"

#define UNAVAILABLE "__debezium_unavailable_value"

/* What PostgreSQL and Oracle send for a large value that an update has left alone, as the parser leaves it.
 */
static const char *const placeholders[] = {
    UNAVAILABLE,                                                /* text, or an array of texts */
    "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==",                 /* bytes */
    "5f5f646562657a69756d5f756e617661696c61626c655f76616c7565", /* the same with binary.handling.mode=hex */
    "b68a35a7-17ad-35b3-af2a-ae46edb4545a",                     /* an array of UUIDs */
    ("{\"" UNAVAILABLE "\":\"" UNAVAILABLE "\"}"),              /* hstore */
    ("95, 95, 100, 101, 98, 101, 122, 105, 117, 109, 95, 117, 110, 97, 118, 97, 105, 108, 97, 98, 108, 101, "
     "95, 118, 97, 108, 117, 101"), /* an array of integers */
};

static bool is_unchanged(struct message_format *format, const char *name, const char *text)
{
    for (size_t i = 0; text && i < COUNT_OF(placeholders); i++)
        if (!strcmp(text, placeholders[i]))
            return true;
    /* With hstore.handling.mode=map, the column "h.key" is unchanged if "h" has the placeholder as a key. */
    if (text || !strchr(name, '.'))
        return false;
    format->scratch.size = 0;
    buffer_format(&format->scratch, "%.*s." UNAVAILABLE, (int)strcspn(name, "."), name);
    return connect_find(&format->value, format->prefix, buffer_text(&format->scratch));
}

/* MySQL's 0000-00-00 comes as NULL where the column allows that, and otherwise as the first moment of 1970.
 */
static bool is_zero_date(struct message_format *format, struct connect_value value)
{
    if (value.field.type > CONNECT_NANO_TIMESTAMP || value.field.is_optional || strcmp(value.text, "0"))
        return false;
    const char *connector = connect_find(&format->value, "source.", "connector");
    return connector && (!strcmp(connector, "mysql") || !strcmp(connector, "mariadb"));
}

static int read_cell(struct message_format *format, uint32_t column, struct row *row, struct error *error)
{
    const char *name = message_column_name(&format->columns, column);
    struct connect_value value =
        connect_get(&format->value, format->prefix, name, format->columns.fields.items[column]);
    if (is_unchanged(format, name, value.text)) {
        array_push(&row->unchanged, column);
        return 0;
    }
    if (!value.text)
        return 0;
    bool is_in_id = message_key_value(&format->key, name) || message_column_is_id(&format->columns, column);
    if (untyped_check(name, value, is_in_id, error))
        return -1;
    if (!is_in_id && is_zero_date(format, value))
        value.text = "";
    row->starts.items[column] = (uint32_t)row->cells.size;
    if (!connect_append(value, &row->cells))
        row_set_problem(row,
                        value.field.type == CONNECT_BINARY
                            ? "its \"%.100s\" is not Base64"
                            : "its \"%.100s\" is no decimal of up to 38 digits in Base64 (give the connector "
                              "decimal.handling.mode=string)",
                        name);
    buffer_append_byte(&row->cells, '\0');
    return 0;
}

static int read_cells(struct message_format *format, struct row *row, struct error *error)
{
    bool has_any = false;
    for (uint32_t column = 0; column < row->starts.count; column++) {
        if (read_cell(format, column, row, error))
            return -1;
        has_any |= row->starts.items[column] != 0;
    }
    if (!has_any)
        row_set_problem(row, "its row has none of the keys in --columns");
    return 0;
}

static void note_table(struct message_format *format)
{
    static const char *const parts[] = {"db", "schema", "table"};
    format->scratch.size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *part = connect_find(&format->value, "source.", parts[i]);
        buffer_format(&format->scratch, "%s\n", part ? part : "");
    }
    uint64_t table = hash_bytes(format->scratch.bytes, format->scratch.size), *known = &format->history.table;
    *known = !*known || *known == table ? table : HISTORY_SEVERAL_TABLES;
}

/* It deletes all that the topic has given, so it must be of the only table there, and come in its turn. */
static int read_truncation(const struct message_format *format, const struct message *message,
                           struct row *row, struct error *error)
{
    const char *obstacle =
        format->history.table == HISTORY_SEVERAL_TABLES ? "the topic has the rows of several tables"
        : !message->is_in_order ? "over several partitions nothing tells which rows came before it"
                                : NULL;
    row->effect = ROW_CLEARS;
    if (obstacle && !format->accepts_gaps)
        return error_set(
            error, STATUS_FAILED,
            "it truncates a table, and %s; feed a new state from a new snapshot, in a topic of one "
            "table and one partition, or run once with --accept-gaps to keep the records",
            obstacle);
    if (obstacle)
        row_set_problem(row, "it truncates a table, and %s, so the records stay", obstacle);
    return 0;
}

bool debezium_is_whole_event(struct connect_json *value)
{
    const char *op = connect_find(value, "", "op");
    if (!op || strlen(op) != 1)
        return false;
    const char *before = connect_find(value, "", "before"), *after = connect_find(value, "", "after");
    return (before && !*before) || (after && !*after) || connect_has_object(value, "after.") ||
           connect_has_object(value, "before.");
}

int debezium_read(struct message_format *format, const struct message *message, struct row *row,
                  struct error *error)
{
    struct connect_json *event = &format->value;
    const char *op = "c", *deleted = connect_find(event, "", DEBEZIUM_DELETED);
    format->prefix = "";
    if (debezium_is_whole_event(event)) {
        op = connect_find(event, "", "op");
        format->prefix = *op == 'd' ? "before." : "after.";
        note_table(format);
    } else if (deleted && !strcmp(deleted, "true")) {
        op = "d";
    }
    if (*op == 't')
        return read_truncation(format, message, row, error);
    row->effect = *op == 'd' ? ROW_DELETES : ROW_REPLACES;
    if (!strchr("crud", *op))
        row_set_problem(row, "its \"op\" is none of c, r, u, d and t, so it changes no row");
    if (row->problem || row->effect == ROW_DELETES)
        return 0;
    if (read_cells(format, row, error))
        return -1;
    if (!row->unchanged.count || !message->old_key.bytes || message->is_in_order || format->accepts_gaps)
        return 0;
    return error_set(
        error, STATUS_FAILED,
        "the row has changed its key, and its \"%s\" was not sent again; that is carried over only "
        "in a topic of one partition, so give the table REPLICA IDENTITY FULL, and run once with "
        "--accept-gaps to leave this cell empty",
        message_column_name(&format->columns, row->unchanged.items[0]));
}
