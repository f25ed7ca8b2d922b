#include "formats/messages/change_id.h"

#include "common/containers/hash.h"
#include "common/tuples/joined_id.h"

/* The key as --id would name it: "tenant+id". It lives in the format's scratch. */
static const char *key_name(struct message_format *format)
{
    const struct text_list *names = &format->key.names;
    format->scratch.size = 0;
    for (size_t i = 0; i < names->count; i++) {
        char shown[100];
        buffer_format(&format->scratch, "%s%s", i ? "+" : "",
                      text_printable(names->items[i], shown, sizeof shown));
    }
    return buffer_text(&format->scratch);
}

/* The id columns must be the key's, or else one of them, which then takes the values of them all. */
static int check_id_columns(struct message_format *format, struct error *error)
{
    const struct message_columns *columns = &format->columns;
    if (message_key_has_id(&format->key, columns) &&
        (columns->id.count == 1 || columns->id.count == format->key.names.count))
        return 0;
    const char *name = key_name(format);
    return error_set(
        error, STATUS_USAGE,
        "the table's key is \"%s\", and a deletion names its row by nothing else; list the key in "
        "--columns, and make it the id with --id %s",
        name, name);
}

/* A row whose id is written in a new way would be stored twice. */
static int check_same_ids_as_before(struct message_format *format, struct error *error)
{
    const struct message_key *key = &format->key;
    bool has_bytes = false;
    for (size_t i = 0; i < key->fields.count; i++)
        has_bytes |= key->fields.items[i].type == CONNECT_BINARY;
    const char *name = key_name(format);
    uint64_t digest = hash_bytes(name, strlen(name)) + has_bytes, *known = &format->history.key_columns;
    if (*known == HISTORY_OF_RELEASE_0_1 ? has_bytes || key->names.count > 1 : *known && *known != digest)
        return error_set(
            error, STATUS_USAGE,
            "its key, \"%s\", gives ids of another form than the state has from this topic; feed a "
            "new state from a new snapshot",
            name);
    *known = digest;
    return 0;
}

/* Where only one of the key and the row has a schema, the two may read differently. The ids would then be in
 * Base64 or in days, or be those of other rows. */
static int check_row_has_key(struct message_format *format, struct error *error)
{
    const struct message_key *key = &format->key;
    for (size_t i = 0; i < key->names.count; i++) {
        const char *name = key->names.items[i];
        struct connect_value value =
            connect_get(&format->value, format->prefix, name, message_column_type(&format->columns, name));
        format->scratch.size = 0;
        char shown[100];
        if (value.text && connect_append(value, &format->scratch) &&
            strcmp(buffer_text(&format->scratch), key->values.items[i]))
            return error_set(
                error, STATUS_USAGE,
                "its key and its row differ in \"%s\"; make the table's key the id with --id, and "
                "send both through JsonConverter with schemas, or name that column's type in "
                "debezium_types",
                text_printable(name, shown, sizeof shown));
    }
    return 0;
}

static void give_id(struct message_format *format, const struct message_key *key, struct row *row)
{
    if (key->names.count == format->columns.id.count) {
        message_key_give_id(key, &format->columns, row);
        return;
    }
    format->scratch.size = 0;
    for (size_t i = 0; i < key->values.count; i++)
        joined_id_append(&format->scratch, key->values.items[i], !i);
    row_set_cell(row, format->columns.id.items[0], buffer_text(&format->scratch));
}

static bool have_same_names(const struct message_key *a, const struct message_key *b)
{
    for (size_t i = 0; i < a->names.count; i++)
        if (i == b->names.count || strcmp(a->names.items[i], b->names.items[i]))
            return false;
    return a->names.count == b->names.count;
}

/* A change of key comes as a deletion and then an insertion. Only in one partition do they keep that order.
 */
static void add_successor(struct message_format *format, const struct message *message, struct row *row)
{
    if (!message->new_key.bytes || !message->is_in_order ||
        message_key_read(&format->new_key, message->new_key, &format->columns, &format->key) ||
        !have_same_names(&format->key, &format->new_key))
        return;
    struct row *successor = &format->successor;
    row_begin_empty(successor, "", row->starts.count);
    give_id(format, &format->new_key, successor);
    row->successor = successor;
}

/* What PostgreSQL's deletions have in a column whose old value was not logged. */
static bool may_be_placeholder(const char *value)
{
    return !value[strspn(value, "0.-")] || !strcmp(value, "false") || !strcmp(value, "AA==");
}

/* An old row has real values in all its columns, or else in the primary key's alone. So one that has a few,
 * and outside the message's key, shows that this key is not the primary key. */
static bool has_another_primary_key(struct message_format *format)
{
    const char *connector = connect_find(&format->value, "source.", "connector");
    if (connector && strcmp(connector, "postgresql"))
        return false;
    struct text_list names = {0};
    size_t real = 0, others = 0;
    connect_list(&format->value, format->prefix, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *value = connect_find(&format->value, format->prefix, names.items[i]);
        if (value && !message_key_value(&format->key, names.items[i]) && strncmp(names.items[i], "__", 2))
            ++*(may_be_placeholder(value) ? &others : &real);
    }
    text_list_free(&names);
    return real && real <= others;
}

/* With message.key.columns, even a deletion's key can be made of placeholders. Its tombstone has the same. */
static int check_deleted_key(struct message_format *format, struct row *row, struct error *error)
{
    for (size_t i = 0; i < format->key.values.count; i++)
        if (!may_be_placeholder(format->key.values.items[i]))
            return 0;
    bool is_suspect = format->prefix ? has_another_primary_key(format) : format->history.has_other_keys;
    if (is_suspect && format->prefix && !format->accepts_gaps)
        return error_set(
            error, STATUS_FAILED,
            "the key of this deletion seems to be a placeholder, so its row is unknown; if the "
            "connector has message.key.columns, give the table REPLICA IDENTITY FULL, and run once "
            "with --accept-gaps to keep the record");
    if (is_suspect)
        row_set_problem(row, "the key of this deletion seems to be a placeholder, so no record is deleted");
    format->history.has_other_keys = is_suspect;
    return 0;
}

/* A table with no key at all sends the whole of its old rows, or no changes but insertions. */
static int read_id_without_key(struct message_format *format, struct row *row, struct error *error)
{
    for (size_t i = 0; format->prefix && i < format->columns.id.count; i++) {
        uint32_t column = format->columns.id.items[i];
        const char *name = message_column_name(&format->columns, column);
        bool is_update = !strcmp(format->prefix, "after.");
        struct connect_value old = connect_get(&format->value, is_update ? "before." : format->prefix, name,
                                               format->columns.fields.items[column]);
        format->scratch.size = 0;
        if (!old.text || !connect_append(old, &format->scratch))
            continue;
        const char *id = buffer_text(&format->scratch);
        if (row->effect == ROW_DELETES && may_be_placeholder(id))
            row_set_problem(row, "it has no key, and the id in its old row may be a mere placeholder");
        else if (row->effect == ROW_DELETES)
            row_set_cell(row, column, id);
        else if (is_update && *id && strcmp(id, row_cell(row, column)) && !format->accepts_gaps)
            return error_set(
                error, STATUS_FAILED,
                "it has no key and changes \"%s\", so the old record would stay; give the table a "
                "primary key, or run once with --accept-gaps and forget the old id",
                name);
    }
    return 0;
}

int change_id_read(struct message_format *format, const struct message *message, struct row *row,
                   struct error *error)
{
    if (!message->key.bytes)
        return row->problem ? 0 : read_id_without_key(format, row, error);
    if (row->problem) { /* it needs its id too, or an erasure would not find it */
        if (!check_id_columns(format, &(struct error){0}))
            give_id(format, &format->key, row);
        return 0;
    }
    if (check_id_columns(format, error) || (row->effect != ROW_DELETES && check_row_has_key(format, error)) ||
        check_same_ids_as_before(format, error))
        return -1;
    give_id(format, &format->key, row);
    if (row->effect != ROW_DELETES)
        return 0;
    add_successor(format, message, row);
    return check_deleted_key(format, row, error);
}
