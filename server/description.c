#include "server/description.h"

#include <ctype.h>

#include "common/base/embed.h"
#include "common/base/json_members.h"
#include "common/base/numbers.h"

EMBED(served_description, "server/openapi.json");

json_t *description_load(void)
{
    return json_loads(served_description, 0, NULL);
}

struct check {
    const json_t *description;
    const char *method, *path;
    struct call *call;
    struct buffer place; /* in the body, as "records[2].values"; empty for the body itself */
};

/* Follows a reference such as "#/components/schemas/Values". */
static json_t *resolve(const struct check *check, json_t *node)
{
    const char *path = text_in(node, "$ref");
    if (*path)
        node = (json_t *)check->description;
    for (size_t length; (path = strchr(path, '/')); path += length) {
        length = strcspn(++path, "/");
        node = json_object_getn(node, path, length);
    }
    return node;
}

static const char *place_of(struct check *check)
{
    return check->place.size ? buffer_text(&check->place) : "the body";
}

static int refuse_name(struct check *check, const char *place, const char *kind, const char *name,
                       const struct text_list *known)
{
    return call_fail(check->call, CODE_BAD_REQUEST, "%s takes no %s \"%.100s\"; %s", place, kind, name,
                     known->count ? text_suggest(name, (const char *const *)known->items, known->count).text
                                  : "leave it out");
}

static int check_query(struct check *check, const json_t *parameters)
{
    struct text_list known = {0};
    for (size_t i = 0; i < json_array_size(parameters); i++)
        text_list_add(&known, text_in(resolve(check, json_array_get(parameters, i)), "name"));
    int result = 0;
    json_t *query = check->call->query;
    for (void *at = json_object_iter(query); at && !result; at = json_object_iter_next(query, at))
        if (!text_list_has(&known, json_object_iter_key(at)))
            result = refuse_name(check, check->path, "query parameter", json_object_iter_key(at), &known);
    text_list_free(&known);
    return result;
}

static const struct kind {
    const char *type, *in_words;
    unsigned json_types; /* a bit for each */
} kinds[] = {
    {"object", "an object", 1 << JSON_OBJECT},
    {"array", "a list", 1 << JSON_ARRAY},
    {"string", "text", 1 << JSON_STRING},
    {"integer", "a whole number", 1 << JSON_INTEGER},
    {"number", "a number", 1 << JSON_INTEGER | 1 << JSON_REAL},
    {"boolean", "true or false", 1 << JSON_TRUE | 1 << JSON_FALSE},
    {"null", "null", 1 << JSON_NULL},
};

/* A schema's `types` are one name or a list of them. */
static bool allows(const json_t *types, const struct kind *kind)
{
    bool does = json_is_string(types) && !strcmp(json_string_value(types), kind->type);
    for (size_t i = 0; i < json_array_size(types); i++)
        does |= !strcmp(json_string_value(json_array_get(types, i)), kind->type);
    return does;
}

static int check_type(struct check *check, const json_t *value, const json_t *types)
{
    const struct kind *own = NULL;
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (!(kind->json_types >> json_typeof(value) & 1))
            continue;
        if (!types || allows(types, kind))
            return 0;
        own = kind;
    }
    struct buffer wanted = {0};
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (allows(types, kind))
            buffer_format(&wanted, "%s%s", wanted.size ? " or " : "", kind->in_words);
    call_fail(check->call, CODE_BAD_REQUEST, "%s is %s, and must be %s", place_of(check),
              own ? own->in_words : "something else", buffer_text(&wanted));
    buffer_free(&wanted);
    return -1;
}

static int check_value(struct check *check, json_t *value, json_t *schema);

static int refuse_member(struct check *check, const char *name, json_t *properties)
{
    struct text_list known = {0};
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at))
        text_list_add(&known, json_object_iter_key(at));
    refuse_name(check, place_of(check), "member", name, &known);
    text_list_free(&known);
    return -1;
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the schema does */
static int check_members(struct check *check, json_t *object, const json_t *schema)
{
    json_t *properties = json_object_get(schema, "properties");
    size_t start = check->place.size;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        json_t *inner = json_object_get(properties, name);
        inner = inner ? inner : json_object_get(schema, "additionalProperties");
        if (json_is_false(inner))
            return refuse_member(check, name, properties);
        buffer_append_text(&check->place, start ? "." : "");
        buffer_append_text(&check->place, name);
        if (check_value(check, json_object_iter_value(at), inner))
            return -1;
        check->place.size = start;
    }
    const json_t *required = json_object_get(schema, "required");
    for (size_t i = 0; i < json_array_size(required); i++)
        if (!json_object_get(object, json_string_value(json_array_get(required, i))))
            return call_fail(check->call, CODE_BAD_REQUEST,
                             "%s lacks \"%s\"; add it, as /openapi.json describes", place_of(check),
                             json_string_value(json_array_get(required, i)));
    return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int check_value(struct check *check, json_t *value, json_t *schema)
{
    if (!(schema = resolve(check, schema)))
        return 0;
    if (check_type(check, value, json_object_get(schema, "type")))
        return -1;
    size_t start = check->place.size;
    for (size_t i = 0; i < json_array_size(value); i++) {
        buffer_format(&check->place, "[%zu]", i);
        if (check_value(check, json_array_get(value, i), json_object_get(schema, "items")))
            return call_blame(check->call, i);
        check->place.size = start;
    }
    return json_is_object(value) ? check_members(check, value, schema) : 0;
}

static int check_body(struct check *check, json_t *described)
{
    json_t *body = check->call->body;
    const json_t *content = json_object_get(resolve(check, described), "content");
    if (content)
        return check_value(check, body,
                           json_object_get(json_object_get(content, "application/json"), "schema"));
    return json_is_object(body) && !json_object_size(body)
               ? 0
               : call_fail(check->call, CODE_BAD_REQUEST, "%s %s takes no body; leave it out", check->method,
                           check->path);
}

int description_check(const json_t *description, const char *method, const char *path, struct call *call)
{
    char key[8] = "";
    for (size_t i = 0; method[i] && i + 1 < sizeof key; i++)
        key[i] = (char)tolower(method[i]);
    const json_t *operation =
        json_object_get(json_object_get(json_object_get(description, "paths"), path), key);
    struct check check = {description, method, path, .call = call};
    bool fails = check_query(&check, json_object_get(operation, "parameters")) ||
                 check_body(&check, json_object_get(operation, "requestBody"));
    buffer_free(&check.place);
    return fails ? -1 : 0;
}
