/* The events in the Redis Stream NAME:events, an entry for each. */
#include "redis/writes.h"
#include "runtime/sinks/sinks.h"

static bool is_on(const void *settings)
{
    return *(const uint64_t *)settings;
}

static void add_entries(const struct sink *sink, const struct buffer *events, struct buffer *writes)
{
    for (size_t at = 0, length; at < events->size; at += length + 1) {
        length = (size_t)((const char *)memchr(events->bytes + at, '\n', events->size - at) -
                          (events->bytes + at));
        struct write write = write_begin(writes, WRITE_XADD, KEY_EVENTS);
        write_add_text(write, "MAXLEN");
        write_add_text(write, "~");
        write_add_number(write, *(const uint64_t *)sink->settings);
        write_add_text(write, "*");
        write_add_text(write, "event");
        write_add(write, events->bytes + at, length);
    }
}

static const struct option options[] = {
    {"event_stream", OPTION_INTEGER, 0, "0", 0, 1e12,
     .help =
         "also add the events to the Redis Stream NAME:events, which keeps about this many; 0 for no stream"},
    {0},
};

const struct sink_type event_stream_sink = {"event_stream", options, sizeof(uint64_t), is_on,
                                            .write = add_entries};
