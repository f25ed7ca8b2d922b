#include "formats/messages/key.h"

#include <jansson.h>

#define SEND_TEXT "and only JSON and CSV are read (send those, as Kafka Connect's JsonConverter does)"
#define STRUCT_START "Struct{"
#define MOST_KEY_COLUMNS 64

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

static struct connect_field type_of(const char *name, const struct message_columns *columns,
                                    const struct message_key *like)
{
    for (size_t i = 0; like && i < like->names.count; i++)
        if (!strcmp(like->names.items[i], name))
            return like->fields.items[i];
    return message_column_type(columns, name);
}

static const char *add_value(struct message_key *key, const char *name, struct connect_value value)
{
    if (key->names.count == MOST_KEY_COLUMNS)
        return "has more than the limit of 64 columns";
    key->scratch.size = 0;
    if (!value.text || !connect_append(value, &key->scratch))
        return "has a value that is not of its type";
    text_list_add(&key->names, name);
    text_list_add(&key->values, buffer_text(&key->scratch));
    array_push(&key->fields, value.field);
    return NULL;
}

/* A text holds a decimal or bytes in some other form than Base64, so only its dates and times are decoded. */
static const char *add_text(struct message_key *key, const char *name, const char *text,
                            const struct message_columns *columns)
{
    struct connect_field field = message_column_type(columns, name);
    if (field.type == CONNECT_DECIMAL || field.type == CONNECT_BINARY)
        field.type = CONNECT_PLAIN;
    return add_value(key, name, (struct connect_value){text, field, false});
}

static const char *read_object(struct message_key *key, struct message_part part,
                               const struct message_columns *columns, const struct message_key *like)
{
    struct connect_json *json = &key->json;
    if (!connect_parse(json, part.bytes, part.size))
        return "is broken JSON";
    const char *id = message_column_name(columns, columns->id.items[0]), *fault = NULL;
    if (json->has_envelope && connect_find(json, "", ""))
        return add_value(key, id, connect_get(json, "", "", type_of(id, columns, like)));
    struct text_list names = {0};
    connect_list(json, "", &names);
    for (size_t i = 0; !fault && i < names.count; i++)
        fault = add_value(key, names.items[i],
                          connect_get(json, "", names.items[i], type_of(names.items[i], columns, like)));
    text_list_free(&names);
    return fault;
}

/* Values are not quoted, so a comma ends one only if a name and an equals sign follow. */
static char *end_of_struct_value(char *value)
{
    char *comma = value;
    while ((comma = strchr(comma, ',')) && comma[1 + strcspn(comma + 1, ",=")] != '=')
        comma++;
    return comma;
}

static const char *read_struct(struct message_key *key, char *members, const struct message_columns *columns)
{
    const char *fault = NULL;
    while (!fault && members) {
        char *name = strsep(&members, "="), *value = members;
        if (!value)
            return "is no Struct{NAME=VALUE,...}";
        if ((members = end_of_struct_value(value)))
            *members++ = '\0';
        fault = add_text(key, name, value, columns);
    }
    return fault;
}

static const char *read_text(struct message_key *key, char *text, const struct message_columns *columns)
{
    size_t size = strlen(text);
    if (columns->are_of_change_events && !strncmp(text, STRUCT_START, strlen(STRUCT_START)) &&
        text[size - 1] == '}') {
        text[size - 1] = '\0';
        return read_struct(key, text + strlen(STRUCT_START), columns);
    }
    const char *id = message_column_name(columns, columns->id.items[0]);
    json_t *string = *text == '"' ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    const char *fault = string ? add_value(key, id,
                                           (struct connect_value){json_string_value(string),
                                                                  message_column_type(columns, id), false})
                               : add_text(key, id, text, columns);
    json_decref(string);
    return fault;
}

const char *message_key_read(struct message_key *key, struct message_part part,
                             const struct message_columns *columns, const struct message_key *like)
{
    text_list_free(&key->names);
    text_list_free(&key->values);
    key->fields.count = 0;
    if (!part.bytes)
        return NULL;
    if (message_framing(part))
        return message_framing(part);
    if (part.size > ROW_MOST_BYTES || memchr(part.bytes, '\0', part.size) ||
        !text_is_utf8(part.bytes, part.size))
        return "is not text";
    if (starts_with(part, "{", 1))
        return read_object(key, part, columns, like);
    char *text = memory_copy_text(part.bytes, part.size);
    const char *fault = read_text(key, text, columns);
    free(text);
    return fault;
}

void message_key_free(struct message_key *key)
{
    text_list_free(&key->names);
    text_list_free(&key->values);
    array_free(&key->fields);
    connect_free(&key->json);
    buffer_free(&key->scratch);
}

const char *message_key_value(const struct message_key *key, const char *name)
{
    for (size_t i = 0; i < key->names.count; i++)
        if (!strcmp(key->names.items[i], name))
            return key->values.items[i];
    return NULL;
}

bool message_key_has_id(const struct message_key *key, const struct message_columns *columns)
{
    for (size_t i = 0; i < columns->id.count; i++)
        if (!message_key_value(key, message_column_name(columns, columns->id.items[i])))
            return false;
    return true;
}

void message_key_give_id(const struct message_key *key, const struct message_columns *columns,
                         struct row *row)
{
    for (size_t i = 0; i < columns->id.count; i++) {
        uint32_t column = columns->id.items[i];
        row_set_cell(row, column, message_key_value(key, message_column_name(columns, column)));
    }
}
