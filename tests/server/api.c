#include "tests/server/api.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/containers/array.h"
#include "report/summary.h"
#include "tests/support/test.h"

static json_t *keep_json(json_t *json)
{
    static json_t *kept;
    kept = kept ? kept : json_array();
    json_array_append_new(kept, json);
    return json;
}

const json_t *api_description(void)
{
    static const json_t *description;
    if (!description)
        description = keep_json(json_load_file(source_path("server/openapi.json"), 0, NULL));
    ck_assert_ptr_nonnull(description);
    return description;
}

struct api api_adopt(struct process process)
{
    const char *const start = "http://127.0.0.1:";
    process_await_message(&process, start);
    const char *link = strstr(read_text(process.err_path), start), *token = strstr(link, "#token=");
    token = token ? token + strlen("#token=") : getenv("DOPPEL_TOKEN");
    token = token ? token : "";
    return (struct api){process, (int)strtol(link + strlen(start), NULL, 10),
                        test_format("%.*s", (int)strcspn(token, "\n"), token)};
}

void api_settle(const struct api *api)
{
    while (json_is_true(json_object_get(api_get(api, "/api/status"), "reading")))
        usleep(10 * POLL_MICROSECONDS);
}

int api_connect(const struct api *api)
{
    return connect_to_port(api->port);
}

struct response api_send_raw(const struct api *api, const char *request)
{
    int server = api_connect(api);
    size_t size = strlen(request);
    for (ssize_t step; size && (step = send(server, request, size, MSG_NOSIGNAL)) > 0; size -= (size_t)step)
        request += step;
    struct buffer reply = {0};
    for (ssize_t got; (got = read(server, buffer_reserve(&reply, 1 << 16), 1 << 16)) > 0;)
        reply.size += (size_t)got;
    close(server);
    char *text = test_keep_text(&reply), *end = strstr(text, "\r\n\r\n");
    ck_assert_msg(end, "no response, but: %s", text);
    end[2] = '\0';
    return (struct response){(int)strtol(text + strlen("HTTP/1.1 "), NULL, 10), text, end + 4};
}

struct response api_send(const struct api *api, const char *method, const char *target, const char *body)
{
    return api_send_raw(
        api, test_format("%s %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nAuthorization: Bearer %s\r\n"
                         "Connection: close\r\nContent-Length: %zu\r\n\r\n%s",
                         method, target, api->port, api->token, body ? strlen(body) : 0, body ? body : ""));
}

static const json_t *resolve(const json_t *schema)
{
    if (!json_object_get(schema, "$ref"))
        return schema;
    const json_t *target = api_description();
    char *rest = test_format("%s", text_in(schema, "$ref") + strlen("#/"));
    for (const char *step; (step = strsep(&rest, "/"));)
        target = json_object_get(target, step);
    ck_assert_msg(target, "%s leads nowhere", text_in(schema, "$ref"));
    return target;
}

static bool is_among(const json_t *value, const json_t *choices)
{
    bool is = json_equal(value, choices);
    for (size_t i = 0; i < json_array_size(choices); i++)
        is |= json_equal(value, json_array_get(choices, i));
    return is;
}

static bool has_type(const json_t *value, const json_t *types)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    json_t *name = json_string(names[json_typeof(value)]), *number = json_string("number");
    bool has = is_among(name, types) || (json_is_number(value) && is_among(number, types));
    json_decref(name);
    json_decref(number);
    return has;
}

/* The keywords of JSON Schema that say what a value is. */
static void hold_against(json_t *value, const json_t *schema,
                         const char *place) /* NOLINT(misc-no-recursion) */
{
    schema = resolve(schema);
    const json_t *choices = json_object_get(schema, "enum"), *required = json_object_get(schema, "required");
    if (!has_type(value, json_object_get(schema, "type")) || (choices && !is_among(value, choices)))
        ck_abort_msg("%s is not as described: %s", place, pick(value, ""));
    for (size_t i = 0; i < json_array_size(required); i++)
        if (!json_object_get(value, json_string_value(json_array_get(required, i))))
            ck_abort_msg("%s lacks %s", place, json_string_value(json_array_get(required, i)));
    for (size_t i = 0; i < json_array_size(value); i++)
        hold_against(json_array_get(value, i), json_object_get(schema, "items"), place);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *inner = json_object_get(json_object_get(schema, "properties"), key);
        inner = inner ? inner : json_object_get(schema, "additionalProperties");
        if (json_is_false(inner))
            ck_abort_msg("%s has %s, which is not described", place, key);
        if (inner)
            hold_against(json_object_iter_value(at), inner, key);
    }
}

static const json_t *json_schema_of(const json_t *holder)
{
    return json_object_get(json_object_get(json_object_get(resolve(holder), "content"), "application/json"),
                           "schema");
}

static void hold_query_against(const char *target, const json_t *operation)
{
    const char *described = test_format(" %s ", pick(json_object_get(operation, "parameters"), "*.name"));
    for (const char *at = strchr(target, '?'); at; at = strchr(at + 1, '&'))
        assert_contains(described, test_format(" %.*s ", (int)strcspn(at + 1, "="), at + 1));
}

json_t *api_expect(const struct api *api, int code, const char *method, const char *target, const char *body)
{
    char *sent = test_format("%s", body ? body : ""), *lower = test_format("%s", method);
    for (char *quote = sent; (quote = strchr(quote, '\''));)
        *quote = '"';
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower(*letter);
    struct response response = api_send(api, method, target, sent);
    ck_assert_msg(response.code == code, "%s %s: %d %.1000s", method, target, response.code, response.body);
    assert_contains(response.headers, "Content-Type: application/json");
    json_t *reply = keep_json(json_loads(response.body, 0, NULL));
    ck_assert_ptr_nonnull(reply);
    if (code != 200) {
        hold_against(reply, keep_json(json_pack("{ss}", "$ref", "#/components/schemas/Error")), target);
        return reply;
    }
    const char *path = test_format("%.*s", (int)strcspn(target, "?"), target);
    const json_t *operation =
        json_object_get(json_object_get(json_object_get(api_description(), "paths"), path), lower);
    ck_assert_msg(operation, "%s %s is not described", method, path);
    hold_query_against(target, operation);
    if (body)
        hold_against(keep_json(json_loads(sent, 0, NULL)),
                     json_schema_of(json_object_get(operation, "requestBody")), "the request");
    hold_against(reply, json_schema_of(json_object_get(json_object_get(operation, "responses"), "200")),
                 target);
    return reply;
}

const char *pick(const json_t *json, const char *path) /* NOLINT(misc-no-recursion) */
{
    if (!*path) {
        ck_assert_ptr_nonnull(json);
        return json_is_string(json) ? json_string_value(json)
                                    : test_keep(json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY));
    }
    const char *step = test_format("%.*s", (int)strcspn(path, "."), path);
    const char *rest = path + strlen(step) + (path[strlen(step)] == '.');
    if (strcmp(step, "*")) {
        const json_t *inner =
            json_is_array(json) ? json_array_get(json, strtoul(step, NULL, 10)) : json_object_get(json, step);
        ck_assert_msg(inner, "no %s in %.1000s", step, pick(json, ""));
        return pick(inner, rest);
    }
    struct buffer all = {0};
    for (size_t i = 0; i < json_array_size(json); i++)
        buffer_format(&all, "%s%s", i ? " " : "", pick(json_array_get(json, i), rest));
    return test_keep_text(&all);
}
