#include "formats/messages/message.h"

#include <jansson.h>

#include "formats/json_parser.h"
#include "formats/messages/debezium.h"
#include "formats/sniff_csv.h"

#define SEND_TEXT "and only JSON and CSV are read (send those, as Kafka Connect's JsonConverter does)"

static int read_types(struct message_format *format, const struct text_list *columns,
                      const struct text_list *types, struct error *error)
{
    for (size_t i = 0; i + 1 < types->count; i += 2) {
        const char *name = types->items[i], *word = types->items[i + 1];
        uint32_t column = dictionary_find(&format->columns, name, strlen(name)), type = 0;
        while (connect_type_words[type] && strcmp(connect_type_words[type], word))
            type++;
        if (column == DICTIONARY_ABSENT)
            return error_set(error, STATUS_USAGE, "debezium_types: there is no column \"%s\"; %s", name,
                             text_suggest(name, (const char *const *)columns->items, columns->count).text);
        if (!connect_type_words[type])
            return error_set(error, STATUS_USAGE, "debezium_types: \"%s\" is not a type; %s", word,
                             text_suggest(word, connect_type_words, type).text);
        format->types.items[column] = type;
    }
    return 0;
}

int message_format_open(struct message_format *format, const struct reading *reading, bool is_debezium,
                        const struct text_list *columns, const struct text_list *types, struct error *error)
{
    size_t width = reading->columns.count;
    enum quoting quoting =
        reading->quoting_choice ? (enum quoting)(reading->quoting_choice - 1) : QUOTING_DOUBLE;
    *format = (struct message_format){reading->format == FORMAT_CSV, is_debezium,
                                      .csv = {',', quoting, reading->pad_rows ? 1 : width, width},
                                      .id_column = MESSAGE_NO_ID};
    for (size_t i = 0; i < columns->count; i++) {
        if (dictionary_add(&format->columns, columns->items[i], strlen(columns->items[i])) < i)
            return error_set(error, STATUS_USAGE, "--columns has \"%s\" twice; name it once",
                             columns->items[i]);
        array_push(&format->types, CONNECT_PLAIN);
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
    dictionary_free(&format->columns);
    array_free(&format->types);
    connect_free(&format->key);
    connect_free(&format->value);
    buffer_free(&format->key_text);
    buffer_free(&format->value_text);
}

static bool starts_with(struct message_part part, const char *bytes, size_t size)
{
    return part.bytes && part.size >= size && !memcmp(part.bytes, bytes, size);
}

const char *message_framing(struct message_part part)
{
    if (part.size > 4 && starts_with(part, "\0", 1)) /* and then the four bytes of a schema's number */
        return "has a schema registry's framing, as for Avro or Protobuf, " SEND_TEXT;
    if (starts_with(part, "Obj\x01", 4) || starts_with(part, "\xc3\x01", 2))
        return "has Avro's framing, " SEND_TEXT;
    return NULL;
}

/* JSON may be laid out over many lines, and the parser reads one. */
static const char *on_one_line(struct message_part part, struct buffer *copy)
{
    copy->size = 0;
    buffer_append(copy, part.bytes, part.size);
    for (char *at = buffer_text(copy); (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    return copy->bytes;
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
        names += !strcmp(row_cell(row, i), text_pool_get(&format->columns.entries, i));
    if (names == width)
        row_set_problem(row, "it is a header");
    while (row->starts.count < dictionary_count(&format->columns))
        array_push(&row->starts, (uint32_t)row->cells.size);
    buffer_append_byte(&row->cells, '\0');
}

static void read_object(struct message_format *format, struct message_part value, struct row *row)
{
    json_parse_row(on_one_line(value, &format->value_text), value.size, true, &format->columns,
                   UNKNOWN_KEYS_SKIP, row);
    if (row->problem && format->value_text.bytes[strspn(format->value_text.bytes, " \t")] != '{')
        row->problem = "it is not a JSON object (for CSV, add --format csv)";
    bool has_column = false;
    for (size_t i = 0; i < row->starts.count; i++)
        has_column |= row->starts.items[i] != 0;
    if (!has_column)
        row_set_problem(row, "it has none of the keys in --columns (for change events, add --debezium)");
}

/* With schemas turned on, some versions of the converter send a tombstone as {"schema":null,"payload":null}.
 */
static void read_change(struct message_format *format, struct message_part value, struct row *row)
{
    struct connect_json *event = &format->value;
    if (!connect_parse(event, on_one_line(value, &format->value_text), value.size))
        row_set_problem(row, "%s", event->cells.problem);
    else if (event->has_envelope && connect_find(event, "", "") && !*connect_find(event, "", ""))
        row->effect = ROW_DELETES;
    else if (!debezium_read(event, &format->columns, &format->types, row) && row->effect != ROW_DELETES)
        row_set_problem(row, "its \"after\" has none of the keys in --columns");
}

/* A key is an object that has the id column, or a JSON string, or else the id as it stands. */
static void read_id_from_key(struct message_format *format, struct message_part key, struct row *row)
{
    const char *name = text_pool_get(&format->columns.entries, format->id_column),
               *framing = message_framing(key);
    if (framing || key.size > ROW_MOST_BYTES || memchr(key.bytes, '\0', key.size) ||
        !text_is_utf8(key.bytes, key.size)) {
        row_set_problem(row, "its id is to come from its key, which %s", framing ? framing : "is not text");
        return;
    }
    const char *text = on_one_line(key, &format->key_text);
    json_t *string = *text == '"' ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (*text != '{') {
        struct message_part id =
            string ? (struct message_part){json_string_value(string), json_string_length(string)} : key;
        row->starts.items[format->id_column] = (uint32_t)row->cells.size;
        buffer_append(&row->cells, id.bytes, id.size);
        buffer_append_byte(&row->cells, '\0');
    } else if (!connect_parse(&format->key, text, key.size) ||
               (!debezium_read_cell(&format->key, "", name, format->types.items[format->id_column],
                                    format->id_column, row) &&
                !(format->key.has_envelope &&
                  debezium_read_cell(&format->key, "", "", CONNECT_PLAIN, format->id_column, row)))) {
        row_set_problem(row, "neither its value nor its key has the id column \"%.100s\"", name);
    }
    json_decref(string);
}

static void read_value(struct message_format *format, struct message_part value, struct row *row)
{
    const char *framing = message_framing(value);
    if (framing)
        row_set_problem(row, "it %s", framing);
    else if (!value.size)
        row_set_problem(row, "it is empty");
    else if (value.size <= ROW_MOST_BYTES)
        row_check_text(row);
    if (row->problem || value.size > ROW_MOST_BYTES)
        return;
    if (format->is_csv)
        read_csv(format, value, row);
    else if (format->is_debezium)
        read_change(format, value, row);
    else
        read_object(format, value, row);
}

void message_read(struct message_format *format, struct message_part key, struct message_part value,
                  struct row *row)
{
    struct message_part shown = value.bytes ? value : key.bytes ? key : (struct message_part){"", 0};
    row_begin_empty(row, shown.bytes, dictionary_count(&format->columns));
    row->length = shown.size;
    if (value.bytes)
        read_value(format, value, row);
    else
        row->effect = ROW_DELETES;
    if (!row->problem && format->id_column == MESSAGE_NO_ID && row->effect == ROW_DELETES)
        row_set_problem(row, "it is a tombstone, and there is no id column (add one to --columns)");
    /* A rejected row needs its id too, or an erasure would not find it. */
    if (format->id_column != MESSAGE_NO_ID && !*row_cell(row, format->id_column) && key.bytes)
        read_id_from_key(format, key, row);
    row->text = shown.bytes;
    row->size = row->length = shown.size;
    if (shown.size > ROW_MOST_BYTES)
        row_set_overlong(row);
}
