#include "common/tuples/event.h"

#include <stdbool.h>

/* Appends JSON text with DEL and the C1 control characters escaped. JSON allows them unescaped, but a
 * terminal obeys them: U+009B begins a command. In UTF-8 a C1 character is the byte C2 followed by its own
 * number. Jansson never splits a character between two calls. */
static int append_json(const char *bytes, size_t size, void *events)
{
    const unsigned char *text = (const unsigned char *)bytes;
    size_t copied = 0;
    for (size_t i = 0; i < size; i++) {
        bool is_c1 = text[i] == 0xc2 && i + 1 < size && text[i + 1] < 0xa0;
        if (!is_c1 && text[i] != 0x7f)
            continue;
        buffer_append(events, bytes + copied, i - copied);
        i += is_c1;
        buffer_format(events, "\\u%04X", text[i]);
        copied = i + 1;
    }
    buffer_append(events, bytes + copied, size - copied);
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
