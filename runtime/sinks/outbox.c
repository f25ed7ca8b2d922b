#include "runtime/sinks/outbox.h"

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "redis/persistence.h"
#include "redis/writes.h"

#define ITEM_BYTES (1 << 20)
#define END_FIELD "outbox_end"
#define POSITION_FIELD "sink:%s"

static int take_item(void *events, size_t index, const char *value, size_t length, struct error *error)
{
    (void)index, (void)error;
    buffer_append(events, value, length);
    return 0;
}

static size_t undelivered(const struct outbox *outbox, const struct outlet *outlet)
{
    return outlet->type->deliver ? outbox->end - min_size(*outlet->sink.position, outbox->end) : 0;
}

static int load_position(struct store *store, const struct sink_type *type, uint64_t *position,
                         struct error *error)
{
    char field[64];
    snprintf(field, sizeof field, POSITION_FIELD, type->name);
    return store_hash_get_number(store, KEY_META, field, position, error);
}

static int open_outlet(struct outbox *outbox, struct outlet *outlet, struct error *error)
{
    uint64_t stored;
    if (load_position(outbox->store, outlet->type, &stored, error))
        return -1;
    _Atomic uint64_t *position = outlet->sink.position;
    *position = max_size(*position, max_size(stored, outbox->end - outbox->events.size));
    size_t size = undelivered(outbox, outlet);
    const char *events = buffer_text(&outbox->events) + outbox->events.size - size;
    return outlet->type->open ? outlet->type->open(&outlet->sink, events, size, error) : 0;
}

int outbox_has_fed(struct store *store, const struct sink_type *type, bool *has_fed, struct error *error)
{
    char field[64];
    snprintf(field, sizeof field, POSITION_FIELD, type->name);
    struct buffer position = {0};
    int result = store_hash_get(store, KEY_META, field, &position, error);
    *has_fed = position.size;
    buffer_free(&position);
    return result;
}

int outbox_open(struct outbox *outbox, struct error *error)
{
    if (store_list_each(outbox->store, KEY_OUTBOX, 0, SIZE_MAX, take_item, &outbox->events, error) ||
        store_hash_get_number(outbox->store, KEY_META, END_FIELD, &outbox->end, error))
        return -1;
    outbox->end = max_size(outbox->end, outbox->events.size); /* release 0.1.0 stored no end */
    for (size_t i = 0; i < outbox->outlets.count; i++)
        if (open_outlet(outbox, &outbox->outlets.items[i], error))
            return -1;
    return 0;
}

void outbox_close(struct outbox *outbox)
{
    for (size_t i = 0; i < outbox->outlets.count; i++)
        if (outbox->outlets.items[i].type->close)
            outbox->outlets.items[i].type->close(&outbox->outlets.items[i].sink);
    array_free(&outbox->outlets);
    buffer_free(&outbox->events);
}

void outbox_write(struct outbox *outbox, const struct buffer *events, struct buffer *writes)
{
    struct buffer *kept = &outbox->events;
    buffer_append(kept, events->bytes, events->size);
    outbox->end += events->size;
    size_t needed = 0;
    for (size_t i = 0; i < outbox->outlets.count; i++) {
        const struct outlet *outlet = &outbox->outlets.items[i];
        char field[64];
        snprintf(field, sizeof field, POSITION_FIELD, outlet->type->name);
        if (outlet->type->write)
            outlet->type->write(&outlet->sink, events, writes);
        else
            write_number_field(writes, KEY_META, field, *outlet->sink.position);
        needed = max_size(needed, undelivered(outbox, outlet));
    }
    if (needed)
        memmove(kept->bytes, kept->bytes + kept->size - needed, needed);
    kept->size = needed;
    write_number_field(writes, KEY_META, END_FIELD, outbox->end);
    write_begin(writes, WRITE_DEL, KEY_OUTBOX);
    for (size_t at = 0; at < needed; at += ITEM_BYTES)
        write_add(write_begin(writes, WRITE_RPUSH, KEY_OUTBOX), kept->bytes + at,
                  min_size(ITEM_BYTES, needed - at));
}

int outbox_deliver(struct outbox *outbox, bool must_finish, struct error *error)
{
    for (size_t i = 0; i < outbox->outlets.count; i++) {
        struct outlet *outlet = &outbox->outlets.items[i];
        size_t size = undelivered(outbox, outlet);
        bool is_soon = clock_seconds() - outlet->delivered_at < outlet->type->pause_seconds;
        if (!size || outlet->is_away || (is_soon && outbox->expects_more && !must_finish))
            continue;
        if ((outlet->type->awaits_disk && outbox->folder &&
             persistence_sync(outbox->store, outbox->folder, error)) ||
            outlet->type->deliver(&outlet->sink, outbox->events.bytes + outbox->events.size - size, size,
                                  must_finish, error))
            return -1;
        outlet->delivered_at = clock_seconds();
    }
    return 0;
}

int outbox_has_waiting(struct store *store, const struct sink_type *type, bool *has_some, struct error *error)
{
    uint64_t position, end;
    if (load_position(store, type, &position, error) ||
        store_hash_get_number(store, KEY_META, END_FIELD, &end, error))
        return -1;
    *has_some = position < end;
    return 0;
}
