#include "common/tuples/event.h"

static int append_json(const char *bytes, size_t size, void *events)
{
    buffer_append(events, bytes, size);
    return 0;
}

void event_append(struct buffer *events, json_t *event)
{
    if (!json_dump_callback(event, append_json, events, JSON_COMPACT | JSON_REAL_PRECISION(6)))
        buffer_append_byte(events, '\n');
    json_decref(event);
}

void event_print(json_t *event)
{
    struct buffer line = {0};
    event_append(&line, json_incref(event));
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
}
