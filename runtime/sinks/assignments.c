#include "runtime/sinks/assignments.h"

#include "common/tuples/event.h"

/* Every event begins with its kind, so most need not be parsed. */
static bool is_kind(const char *event, size_t size, const char *kind)
{
    static const char opening[] = "{\"event\":\"";
    size_t start = sizeof opening - 1, length = strlen(kind);
    return size > start + length && !memcmp(event + start, kind, length) && event[start + length] == '"';
}

void assignments_take(struct assignments *assignments, const char *event, size_t size)
{
    bool is_gone = is_kind(event, size, "delete");
    if (!is_gone && !is_kind(event, size, "record") && !is_kind(event, size, "move"))
        return;
    json_t *json = json_loadb(event, size, 0, NULL), *id = json_object_get(json, "id");
    if (json_is_string(id)) {
        uint32_t number = dictionary_add(&assignments->ids, json_string_value(id), json_string_length(id));
        struct assignment assignment = {assignments->text.size, 0};
        json_object_del(json, "event");
        if (!is_gone) {
            event_append(&assignments->text, json_incref(json));
            assignment.size = assignments->text.size - assignment.start - strlen("\n");
        }
        if (number == assignments->latest.count)
            array_extend(&assignments->latest, 1);
        assignments->latest.items[number] = assignment;
    }
    json_decref(json);
}

void assignments_free(struct assignments *assignments)
{
    dictionary_free(&assignments->ids);
    array_free(&assignments->latest);
    buffer_free(&assignments->text);
}
