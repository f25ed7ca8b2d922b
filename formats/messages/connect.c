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
        const json_t *item = json_object_get(field, "items") ? json_object_get(field, "items") : field;
        enum connect_type type = connect_type_of(json_string_value(json_object_get(item, "name")),
                                                 json_string_value(json_object_get(item, "type")));
        const json_t *scale = json_object_get(json_object_get(item, "parameters"), "scale");
        if (type != CONNECT_PLAIN &&
            dictionary_add(&json->typed_paths, json->path.bytes, json->path.size) == json->fields.count)
            array_push(&json->fields, {type, read_scale(json_string_value(scale)),
                                       json_is_true(json_object_get(item, "optional"))});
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
    text = json_on_one_line(text, size, &json->text);
    json_parse_typed_row(text, size, &json->paths, &json->cells, &json->numbers);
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
    array_free(&json->numbers);
    buffer_free(&json->text);
    buffer_free(&json->schema);
    dictionary_free(&json->typed_paths);
    array_free(&json->fields);
    buffer_free(&json->path);
}

const char *connect_find(struct connect_json *json, const char *prefix, const char *name)
{
    json->path.size = 0;
    buffer_append_text(&json->path, !json->has_envelope ? "" : *prefix || *name ? PAYLOAD "." : PAYLOAD);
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

/* The rest of a path that the message has and that begins with `json->path`; otherwise NULL. */
static const char *rest_of_path(const struct connect_json *json, uint32_t path)
{
    const char *whole = text_pool_get(&json->paths.entries, path);
    return json->cells.starts.items[path] && !strncmp(whole, json->path.bytes, json->path.size)
               ? whole + json->path.size
               : NULL;
}

static void go_to(struct connect_json *json, const char *prefix)
{
    json->path.size = 0;
    buffer_format(&json->path, "%s%s", json->has_envelope ? PAYLOAD "." : "", prefix);
}

bool connect_has_object(struct connect_json *json, const char *prefix)
{
    go_to(json, prefix);
    for (uint32_t path = 0; path < json->cells.starts.count; path++)
        if (rest_of_path(json, path))
            return true;
    return false;
}

struct listed {
    uint32_t start;
    const char *name;
};

static int by_start(const void *a, const void *b)
{
    const struct listed *x = a, *y = b;
    return (x->start > y->start) - (x->start < y->start);
}

/* The length of NAME if the two paths are NAME.scale and NAME.value, and otherwise 0. */
static size_t decimal_name_length(const char *first, const char *second)
{
    const char *dot = strrchr(first, '.');
    size_t length = dot ? (size_t)(dot - first) : 0;
    return dot && !strcmp(dot, ".scale") && !strncmp(first, second, length) &&
                   !strcmp(second + length, ".value")
               ? length
               : 0;
}

void connect_list(struct connect_json *json, const char *prefix, struct text_list *names)
{
    ARRAY(struct listed) found = {0};
    go_to(json, prefix);
    for (uint32_t path = 0; path < json->cells.starts.count; path++)
        if (rest_of_path(json, path))
            array_push(&found, {json->cells.starts.items[path], rest_of_path(json, path)});
    array_sort(&found, by_start);
    for (size_t i = 0; i < found.count; i++) {
        size_t length =
            i + 1 < found.count ? decimal_name_length(found.items[i].name, found.items[i + 1].name) : 0;
        text_list_add(names, found.items[i].name);
        if (length) {
            names->items[names->count - 1][length] = '\0';
            i++;
        }
    }
    array_free(&found);
}

static bool is_numeral(const char *text)
{
    return !text[strspn(text, "-.0123456789")];
}

struct connect_value connect_get(struct connect_json *json, const char *prefix, const char *name,
                                 struct connect_field named)
{
    struct connect_value value = {connect_find(json, prefix, name), named, false};
    const char *scale;
    /* A decimal whose column has no fixed scale comes as {"scale": 2, "value": "BOI="}. */
    if (!value.text && (scale = find_member(json, ".scale")))
        return (struct connect_value){
            find_member(json, ".value"), {CONNECT_DECIMAL, .scale = read_scale(scale)}, false};
    if (!value.text)
        return value;
    uint32_t path = dictionary_find(&json->paths, json->path.bytes, json->path.size);
    for (size_t i = 0; i < json->numbers.count; i++)
        value.is_number |= json->numbers.items[i] == path;
    uint32_t typed = dictionary_find(&json->typed_paths, json->path.bytes, json->path.size);
    if (typed != DICTIONARY_ABSENT) {
        if (json->fields.items[typed].type != CONNECT_BINARY || named.type != CONNECT_PLAIN)
            value.field = json->fields.items[typed];
    } else if (named.type == CONNECT_UNKNOWN ? json->schema.size > 0
                                             : named.type == CONNECT_DECIMAL && is_numeral(value.text)) {
        /* Either the schema has no type for it, or the connector has gone over to
         * decimal.handling.mode=string. */
        value.field.type = CONNECT_PLAIN;
    }
    return value;
}

bool connect_append(struct connect_value value, struct buffer *out)
{
    /* With decimal.format=NUMERIC a decimal is a JSON number. */
    if (value.field.type >= CONNECT_PLAIN || (value.field.type == CONNECT_DECIMAL && value.is_number)) {
        buffer_append_text(out, value.text);
        return true;
    }
    char *items = memory_format("%s", value.text);
    bool is_read = true;
    for (char *item = items, *next; is_read && item; item = next ? next + strlen(", ") : NULL) {
        if ((next = strstr(item, ", ")))
            *next = '\0';
        is_read = connect_type_append(value.field, item, out);
        buffer_append_text(out, next ? ", " : "");
    }
    free(items);
    return is_read;
}
