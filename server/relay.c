#include "server/relay.h"

#include "common/tuples/joined_id.h"
#include "report/summary.h"
#include "server/guard.h"

#define VALUES_SHAPE "\"values\":{COLUMN:VALUE}"
#define RECORD_SHAPE "{\"id\":TEXT," VALUES_SHAPE "}"

#define USUAL_MATCH_LIMIT 20

/* Checks the columns, and turns each number into its text. */
static int settle_values(struct call *call, json_t *values)
{
    const struct schema *schema = &call->service->run->state.schema;
    for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
        const char *column = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        bool is_id = schema->id_name && !strcmp(column, schema->id_name);
        if (!is_id && schema_require(schema, column, &(uint32_t){0}, &call->error))
            return -1;
        if (json_is_integer(value))
            json_object_iter_set_new(values, at, json_sprintf("%lld", json_integer_value(value)));
        else if (json_is_real(value))
            json_object_iter_set_new(values, at, json_sprintf("%.15g", json_real_value(value)));
    }
    return 0;
}

static int add_records_to_match(struct call *call, json_t *request)
{
    json_t *values = json_object_get(call->body, "values"), *records = json_object_get(call->body, "records");
    if (!values == !records)
        return call_fail(call, CODE_BAD_REQUEST,
                         "send either {" VALUES_SHAPE "} for one record, or {\"records\":[{" VALUES_SHAPE
                         "}]} for many");
    if (values)
        return settle_values(call, values) ? -1 : json_object_set(request, "record", values);
    if (call_require_list(call, records, "records", QUESTION_MOST_LOOK_UPS))
        return -1;
    json_t *list = json_array();
    json_object_set_new(request, "records", list);
    for (size_t i = 0; i < json_array_size(records); i++) {
        values = json_object_get(json_array_get(records, i), "values");
        if (settle_values(call, values))
            return call_blame(call, i);
        json_array_append(list, values);
    }
    return 0;
}

/* A request with nothing but `values` gets every match, and no reasons. */
static int add_terms_of_match(struct call *call, json_t *request)
{
    json_t *limit = json_object_get(call->body, "limit"),
           *threshold = json_object_get(call->body, "threshold");
    if (!limit && !threshold && !json_object_get(call->body, "records"))
        return 0;
    if (limit && (json_integer_value(limit) < 1 || json_integer_value(limit) > MOST_CANDIDATES_WANTED))
        return call_fail(call, CODE_BAD_REQUEST, "limit must be a whole number from 1 to %s",
                         text_grouped(MOST_CANDIDATES_WANTED).text);
    if (threshold && (json_number_value(threshold) < 0 || json_number_value(threshold) > 1))
        return call_fail(call, CODE_BAD_REQUEST, "threshold must be a number from 0 to 1");
    return json_object_update_new(request, json_pack("{sI sO* sb}", "limit",
                                                     limit ? json_integer_value(limit) : USUAL_MATCH_LIMIT,
                                                     "threshold", threshold, "reasons", true));
}

int relay_match(struct call *call)
{
    json_t *request = json_pack("{ss sb}", "verb", "match", "for_api", true);
    bool failed = add_records_to_match(call, request) || add_terms_of_match(call, request) ||
                  running_ask_for_text(&call->service->supervisor, request, &call->reply_text, &call->error);
    json_decref(request);
    return failed ? -1 : 0;
}

/* Gives the column of a joined id its value, if the record has any of the parts. */
static int join_id(struct call *call, json_t *values)
{
    const struct schema *schema = &call->service->run->state.schema;
    u32_array parts = joined_id_fields(schema);
    struct buffer id = {0};
    size_t given = 0, count = parts.count;
    for (size_t i = 0; i < count; i++)
        for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
            const char *value = json_string_value(json_object_iter_value(at));
            if (value && *value && schema_find(schema, json_object_iter_key(at)) == parts.items[i])
                joined_id_append(&id, value, !given++);
        }
    if (given)
        json_object_set_new(values, schema->id_name, json_string(buffer_text(&id)));
    buffer_free(&id);
    array_free(&parts);
    return given && given != count
               ? call_fail(call, CODE_BAD_REQUEST, "its id is joined from %s; give each of those a value",
                           schema->id_name)
               : 0;
}

/* The id may also stand in its column. One that is made up is made here, so that the topology stores the
 * record once even if it restarts. */
static int settle_record(struct call *call, json_t *record)
{
    const char *id = NULL, *id_name = call->service->run->state.schema.id_name;
    json_t *values;
    if (call_unpack(call, record, "records of the form " RECORD_SHAPE, "{s?s so}", "id", &id, "values",
                    &values) ||
        settle_values(call, values) || (!id && join_id(call, values)))
        return -1;
    const char *in_column = id_name ? json_string_value(json_object_get(values, id_name)) : NULL;
    if (id && in_column && strcmp(id, in_column))
        return call_fail(call, CODE_BAD_REQUEST, "its id differs from its value of \"%s\"; give only one",
                         id_name);
    if (!id) {
        char *made_up = guard_random_text();
        json_object_set_new(record, "id", json_string(in_column ? in_column : made_up));
        free(made_up);
    }
    return 0;
}

int relay_put(struct call *call)
{
    json_t *records;
    if (call_unpack(call, call->body, "{\"records\":[" RECORD_SHAPE "]}", "{so}", "records", &records) ||
        call_require_list(call, records, "records", QUESTION_MOST_IDS))
        return -1;
    for (size_t i = 0; i < json_array_size(records); i++)
        if (settle_record(call, json_array_get(records, i)))
            return call_blame(call, i);
    call->reply = call_ask(call, json_pack("{ss sO}", "verb", "put", "records", records));
    return call->reply ? 0 : -1;
}

static int erase(struct call *call, json_t *ids)
{
    json_t *reply = call_ask(call, json_pack("{ss sO}", "verb", "forget", "ids", ids));
    if (!reply)
        return -1;
    size_t unknown = json_array_size(json_object_get(reply, "unknown"));
    json_object_set_new(reply, "deleted", json_integer((json_int_t)(json_array_size(ids) - unknown)));
    call->reply = reply;
    return 0;
}

int relay_delete_one(struct call *call)
{
    const char *id;
    if (call_text(call, "id", &id))
        return -1;
    json_t *ids = json_pack("[s]", id);
    int result = erase(call, ids);
    json_decref(ids);
    return result || count_in(call->reply, "deleted")
               ? result
               : call_fail(call, CODE_NOT_FOUND, "no record has the id \"%s\"", id);
}

int relay_delete(struct call *call)
{
    json_t *ids;
    if (call_unpack(call, call->body, "{\"ids\":[TEXT]}", "{so}", "ids", &ids) ||
        call_require_list(call, ids, "ids", QUESTION_MOST_IDS))
        return -1;
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (!json_string_length(json_array_get(ids, i))) {
            call_fail(call, CODE_BAD_REQUEST, "an id is empty; leave it out");
            return call_blame(call, i);
        }
    return erase(call, ids);
}

int relay_learn(struct call *call)
{
    if ((call->reply = call_ask(call, json_pack("{ss}", "verb", "learn"))))
        return 0;
    call->code = call->error.status == STATUS_USAGE ? CODE_CONFLICT : 0;
    return -1;
}
