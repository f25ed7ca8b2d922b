#include "formats/messages/connect.h"

#include <jansson.h>

#include "common/tuples/record.h"
#include "formats/json_parser.h"

#define PAYLOAD "payload"
/* The paths of earlier messages are forgotten once there are this many, so that they crowd out none. */
#define MOST_KEPT_PATHS 1024

static const char *cell_at(const struct connect_json *json, const char *path, size_t length)
{
    uint32_t column = dictionary_find(&json->paths, path, length);
    return column != DICTIONARY_ABSENT && json->cells.starts.items[column] ? row_cell(&json->cells, column)
                                                                           : NULL;
}

static int read_scale(const char *text)
{
    long scale = text ? strtol(text, NULL, 10) : 0;
    return scale == (int)scale ? (int)scale : INT32_MAX;
}

/* `json->path` is that of the struct. The parser has bounded the depth. */
static void note_types(struct connect_json *json, const json_t *fields)
{
    size_t outer = json->path.size;
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        const char *name = json_string_value(json_object_get(field, "field"));
        json->path.size = outer;
        buffer_format(&json->path, ".%s", name ? name : "");
        enum connect_type type = connect_type_of(json_string_value(json_object_get(field, "name")));
        const json_t *scale = json_object_get(json_object_get(field, "parameters"), "scale");
        if (type != CONNECT_PLAIN &&
            dictionary_add(&json->typed_paths, json->path.bytes, json->path.size) == json->fields.count)
            array_push(&json->fields, {type, read_scale(json_string_value(scale))});
        note_types(json, json_object_get(field, "fields"));
    }
}

static void forget_schema(struct connect_json *json)
{
    dictionary_free(&json->typed_paths);
    json->fields.count = json->schema.size = 0;
}

/* `words` are the schema's fields as the flattening parser leaves them: all their values, in one cell. */
static bool read_schema(struct connect_json *json, const char *words, const char *text, size_t size)
{
    if (!strcmp(words, buffer_text(&json->schema)))
        return true;
    forget_schema(json);
    if (!*words)
        return true;
    json_error_t failure;
    json_t *whole = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &failure);
    if (!whole) {
        row_set_problem(&json->cells, "it is not JSON, at byte %d", failure.position);
        return false;
    }
    buffer_append_text(&json->schema, words);
    json->path.size = 0;
    buffer_append_text(&json->path, PAYLOAD);
    note_types(json, json_object_get(json_object_get(whole, "schema"), "fields"));
    json_decref(whole);
    return true;
}

bool connect_parse(struct connect_json *json, const char *text, size_t size)
{
    if (dictionary_count(&json->paths) > MOST_KEPT_PATHS)
        dictionary_free(&json->paths);
    json_parse_row(text, size, true, &json->paths, UNKNOWN_KEYS_LEARN, &json->cells);
    if (dictionary_count(&json->paths) > RECORD_MOST_FIELDS)
        row_set_problem(&json->cells, "it has more than the limit of %d keys",
                        RECORD_MOST_FIELDS - MOST_KEPT_PATHS);
    if (json->cells.problem)
        return false;
    const char *fields = cell_at(json, "schema.fields", strlen("schema.fields")),
               *none = cell_at(json, "schema", strlen("schema"));
    json->has_envelope = fields || cell_at(json, "schema.type", strlen("schema.type")) || (none && !*none);
    return read_schema(json, fields ? fields : "", text, size);
}

void connect_free(struct connect_json *json)
{
    dictionary_free(&json->paths);
    row_free(&json->cells);
    buffer_free(&json->schema);
    dictionary_free(&json->typed_paths);
    array_free(&json->fields);
    buffer_free(&json->path);
}

const char *connect_find(struct connect_json *json, const char *prefix, const char *name)
{
    json->path.size = 0;
    buffer_append_text(&json->path, !json->has_envelope ? "" : *name ? PAYLOAD "." : PAYLOAD);
    buffer_append_text(&json->path, prefix);
    buffer_append_text(&json->path, name);
    return cell_at(json, buffer_text(&json->path), json->path.size);
}

/* A member of the object at the path that was last looked for. */
static const char *find_member(struct connect_json *json, const char *name)
{
    size_t outer = json->path.size;
    buffer_append_text(&json->path, name);
    const char *value = cell_at(json, json->path.bytes, json->path.size);
    json->path.size = outer;
    return value;
}

enum connect_result connect_append(struct connect_json *json, const char *prefix, const char *name,
                                   enum connect_type type, struct buffer *out)
{
    const char *value = connect_find(json, prefix, name), *scale;
    uint32_t typed = dictionary_find(&json->typed_paths, json->path.bytes, json->path.size);
    struct connect_field field =
        typed != DICTIONARY_ABSENT ? json->fields.items[typed] : (struct connect_field){type, 0};
    /* A decimal whose column has no fixed scale comes as {"scale": 2, "value": "BOI="}. */
    if (!value && (scale = find_member(json, ".scale")) && (value = find_member(json, ".value")))
        field = (struct connect_field){CONNECT_DECIMAL, read_scale(scale)};
    if (!value)
        return CONNECT_ABSENT;
    return connect_type_append(field.type, field.scale, value, out) ? CONNECT_FOUND : CONNECT_BAD_DECIMAL;
}
