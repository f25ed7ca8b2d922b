#include "formats/messages/message.h"

#include "formats/json_parser.h"
#include "formats/messages/change_id.h"
#include "formats/messages/debezium.h"
#include "formats/misspelling.h"
#include "formats/sniff_csv.h"

static int read_types(struct message_format *format, const struct text_list *columns,
                      const struct text_list *types, struct error *error)
{
    for (size_t i = 0; i + 1 < types->count; i += 2) {
        const char *name = types->items[i];
        uint32_t column = dictionary_find(&format->columns.names, name, strlen(name));
        if (column == DICTIONARY_ABSENT)
            return error_set(error, STATUS_USAGE, "debezium_types: there is no column \"%s\"; %s", name,
                             text_suggest(name, (const char *const *)columns->items, columns->count).text);
        if (connect_field_parse(types->items[i + 1], &format->columns.fields.items[column], error))
            return error_wrap(error, "debezium_types");
    }
    return 0;
}

int message_format_open(struct message_format *format, const struct reading *reading, bool is_debezium,
                        const struct text_list *columns, const struct text_list *types, struct error *error)
{
    size_t width = reading->columns.count;
    enum quoting quoting =
        reading->quoting_choice ? (enum quoting)(reading->quoting_choice - 1) : QUOTING_DOUBLE;
    *format = (struct message_format){reading->format == FORMAT_CSV,
                                      .csv = {',', quoting, reading->pad_rows ? 1 : width, width},
                                      .columns.are_of_change_events = is_debezium};
    for (size_t i = 0; i < columns->count; i++) {
        if (dictionary_add(&format->columns.names, columns->items[i], strlen(columns->items[i])) < i)
            return error_set(error, STATUS_USAGE, "--columns has \"%s\" twice; name it once",
                             columns->items[i]);
        array_push(&format->columns.fields, {.type = CONNECT_UNKNOWN});
        if (i < width && !format->is_csv)
            array_push(&format->unseen, (uint32_t)i);
    }
    if (format->is_csv && is_debezium)
        return error_set(error, STATUS_USAGE, "Debezium's events are JSON; leave out --format csv");
    if (types->count && !is_debezium)
        return error_set(error, STATUS_USAGE, "debezium_types is for Debezium's events; add --debezium");
    if (reading->separator && sniff_csv_parse_separator(reading->separator, &format->csv.separator, error))
        return -1;
    return read_types(format, columns, types, error);
}

void message_format_free(struct message_format *format)
{
    dictionary_free(&format->columns.names);
    array_free(&format->columns.fields);
    array_free(&format->columns.id);
    array_free(&format->unseen);
    message_key_free(&format->key);
    message_key_free(&format->new_key);
    connect_free(&format->value);
    row_free(&format->successor);
    buffer_free(&format->scratch);
}

static void read_csv(const struct message_format *format, struct message_part value, struct row *row)
{
    csv_parse_row(value.bytes, value.size, true, format->csv, row);
    size_t count = row->starts.count, width = format->csv.most_cells, names = 0;
    if (row->size < value.size)
        row_set_problem(row, "it has more than one row (send each as a message of its own)");
    if (!csv_row_fits(row, format->csv))
        row_set_problem(row, "it has %zu cell%s, and --columns has %zu", count, count == 1 ? "" : "s", width);
    row->starts.count = count < width ? count : width;
    for (uint32_t i = 0; i < row->starts.count; i++)
        names += !strcmp(row_cell(row, i), message_column_name(&format->columns, i));
    if (names == width)
        row_set_problem(row, "it is a header");
    while (row->starts.count < dictionary_count(&format->columns.names))
        array_push(&row->starts, (uint32_t)row->cells.size);
    buffer_append_byte(&row->cells, '\0');
}

static bool has_any_cell(const struct row *row)
{
    for (size_t i = 0; i < row->starts.count; i++)
        if (row->starts.items[i])
            return true;
    return false;
}

/* Strikes the row's columns off `unseen`, and fails if one that is left is misspelt. `format->value` has the
 * message, with the row at `prefix`. The id may be in the key alone. */
static int watch_columns(struct message_format *format, const char *prefix, const struct row *row,
                         struct error *error)
{
    const struct message_columns *columns = &format->columns;
    struct text_list keys = {0}, unread = {0};
    connect_list(&format->value, prefix, &keys);
    for (size_t i = 0; i < keys.count; i++)
        if (dictionary_find(&columns->names, keys.items[i], strlen(keys.items[i])) == DICTIONARY_ABSENT)
            text_list_add(&unread, keys.items[i]);
    size_t left = 0;
    int result = 0;
    for (size_t i = 0; i < format->unseen.count; i++) {
        uint32_t column = format->unseen.items[i];
        const char *name = message_column_name(columns, column);
        if (row->starts.items[column] || text_list_has(&keys, name) || message_key_value(&format->key, name))
            continue;
        format->unseen.items[left++] = column;
        result = result ? result : misspelling_check(name, &unread, error);
    }
    format->unseen.count = left;
    format->watched++;
    text_list_free(&keys);
    text_list_free(&unread);
    return result;
}

/* As plain messages, change events would give no records, or keep those that were deleted. */
static int refuse_change_event(struct message_format *format, const struct row *row, struct error *error)
{
    struct connect_json *value = &format->value;
    bool hides_row =
        !format->watched && !has_any_cell(row) && (value->has_envelope || debezium_is_whole_event(value));
    bool hides_deletions = !value->has_envelope && connect_find(value, "", DEBEZIUM_DELETED) &&
                           dictionary_find(&format->columns.names, DEBEZIUM_DELETED,
                                           strlen(DEBEZIUM_DELETED)) == DICTIONARY_ABSENT;
    return (hides_row && !format->accepts_gaps) || hides_deletions
               ? error_set(error, STATUS_USAGE,
                           "it is a change event, or has Kafka Connect's schema; add --debezium")
               : 0;
}

static int read_object(struct message_format *format, struct message_part value, struct row *row,
                       struct error *error)
{
    const char *text = json_on_one_line(value.bytes, value.size, &format->scratch);
    json_parse_row(text, value.size, true, &format->columns.names, UNKNOWN_KEYS_SKIP, row);
    if (row->problem && text[strspn(text, " \t")] != '{')
        row->problem = "it is not a JSON object (for CSV, add --format csv)";
    if (!row->problem && format->watched < MESSAGE_WATCHED_ROWS &&
        connect_parse(&format->value, value.bytes, value.size) &&
        (refuse_change_event(format, row, error) || watch_columns(format, "", row, error)))
        return -1;
    if (!has_any_cell(row))
        row_set_problem(row, "it has none of the keys in --columns (for change events, add --debezium)");
    return 0;
}

/* With schemas turned on, some versions of the converter send a tombstone as {"schema":null,"payload":null}.
 */
static int read_change(struct message_format *format, const struct message *message, struct row *row,
                       struct error *error)
{
    struct connect_json *event = &format->value;
    if (!connect_parse(event, message->value.bytes, message->value.size))
        row_set_problem(row, "%s", event->cells.problem);
    else if (event->has_envelope && connect_find(event, "", "") && !*connect_find(event, "", ""))
        row->effect = ROW_DELETES;
    else if (debezium_read(format, message, row, error))
        return -1;
    return row->effect == ROW_REPLACES && format->watched < MESSAGE_WATCHED_ROWS
               ? watch_columns(format, format->prefix, row, error)
               : 0;
}

static int read_value(struct message_format *format, const struct message *message, struct row *row,
                      struct error *error)
{
    struct message_part value = message->value;
    const char *framing = message_framing(value);
    if (framing)
        row_set_problem(row, "it %s", framing);
    else if (!value.size)
        row_set_problem(row, "it is empty");
    else if (value.size > ROW_MOST_BYTES)
        row_set_overlong(row);
    else
        row_check_text(row);
    if (row->problem)
        return 0;
    if (format->columns.are_of_change_events)
        return read_change(format, message, row, error);
    if (!format->is_csv)
        return read_object(format, value, row, error);
    read_csv(format, value, row);
    return 0;
}

/* A plain message's own id counts, and its key stands in if it has none. A rejected row needs its id too, or
 * an erasure would not find it. */
static void read_plain_id(struct message_format *format, const char *key_fault, struct row *row)
{
    const struct message_columns *columns = &format->columns;
    bool key_has_id = !key_fault && message_key_has_id(&format->key, columns), lacks_id = false,
         differs = false;
    for (size_t i = 0; i < columns->id.count; i++) {
        const char *own = row_cell(row, columns->id.items[i]);
        lacks_id |= !*own;
        differs |=
            *own && key_has_id &&
            strcmp(own, message_key_value(&format->key, message_column_name(columns, columns->id.items[i])));
    }
    format->history.has_other_keys |= differs && !row->problem;
    if (!lacks_id || differs)
        return;
    if (key_fault)
        row_set_problem(row, "its id is to come from its key, which %s", key_fault);
    else if (!key_has_id)
        row_set_problem(row, "neither its value nor its key has the id column \"%.100s\"",
                        message_column_name(columns, columns->id.items[columns->id.count - 1]));
    else if (row->effect == ROW_DELETES && format->history.has_other_keys)
        row_set_problem(row, "it is a tombstone, and this topic's keys are not the ids, so it might delete "
                             "another record (make the key's column the id with --id)");
    else
        message_key_give_id(&format->key, columns, row);
}

/* Where earlier keys were right, one stray message must not stop the topic for good. */
static int read_change_id(struct message_format *format, const struct message *message, struct row *row,
                          struct error *error)
{
    if (!change_id_read(format, message, row, error))
        return 0;
    if (!format->accepts_gaps || format->history.key_columns <= HISTORY_OF_RELEASE_0_1)
        return -1;
    row_set_problem(row, "%s", error->message);
    return 0;
}

static int read_id(struct message_format *format, const struct message *message, const char *key_fault,
                   struct row *row, struct error *error)
{
    if (row->effect == ROW_CLEARS)
        return 0;
    if (!format->columns.id.count) {
        if (row->effect == ROW_DELETES)
            row_set_problem(row, "it is a tombstone, and there is no id column (add one to --columns)");
    } else if (!format->columns.are_of_change_events) {
        if (message->key.bytes)
            read_plain_id(format, key_fault, row);
    } else if (!key_fault) {
        return read_change_id(format, message, row, error);
    } else if (!row->problem && !format->history.key_columns) {
        return error_set(error, STATUS_USAGE, "its id is to come from its key, which %s", key_fault);
    } else {
        row_set_problem(row, "its id is to come from its key, which %s", key_fault);
    }
    return 0;
}

int message_read(struct message_format *format, const struct message *message, struct row *row,
                 struct error *error)
{
    struct message_part key = message->key, value = message->value;
    struct message_part shown = value.bytes ? value : key.bytes ? key : (struct message_part){"", 0};
    row_begin_empty(row, shown.bytes, dictionary_count(&format->columns.names));
    row->length = shown.size;
    format->prefix = NULL;
    const char *key_fault =
        format->columns.id.count ? message_key_read(&format->key, key, &format->columns, NULL) : NULL;
    if (!value.bytes)
        row->effect = ROW_DELETES;
    if ((value.bytes && read_value(format, message, row, error)) ||
        read_id(format, message, key_fault, row, error))
        return -1;
    row->text = shown.bytes;
    row->size = row->length = shown.size;
    if (shown.size > ROW_MOST_BYTES)
        row_set_overlong(row);
    return 0;
}

void message_warn_of_unseen(struct message_format *format, const char *input)
{
    for (; format->watched && format->unseen.count; format->unseen.count--)
        misspelling_warn(
            input, message_column_name(&format->columns, format->unseen.items[format->unseen.count - 1]),
            format->watched);
}
