#include "spout/arrivals.h"

#include <inttypes.h>
#include <stdio.h>

#include "redis/writes.h"

static int read_arrival(void *context, const char *field, const char *value, struct error *error)
{
    struct arrivals *arrivals = context;
    char *rest;
    int64_t time = strtoll(field, &rest, 10);
    uint64_t end;
    if (*rest || !text_to_u64(value, &end) || end > UINT32_MAX)
        return error_set(error, STATUS_FAILED,
                         "the state is damaged: its %s cannot be read; restore it from a backup",
                         key_name(arrivals->key));
    array_push(&arrivals->list, {time, (uint32_t)end});
    return 0;
}

static int earliest_first(const void *a, const void *b)
{
    int64_t x = ((const struct arrival *)a)->time, y = ((const struct arrival *)b)->time;
    return (x > y) - (x < y);
}

int arrivals_load(struct arrivals *arrivals, enum key key, struct store *store, struct error *error)
{
    *arrivals = (struct arrivals){.key = key};
    if (store_hash_each(store, key, read_arrival, arrivals, error))
        return -1;
    array_sort(&arrivals->list, earliest_first);
    return 0;
}

void arrivals_free(struct arrivals *arrivals)
{
    array_free(&arrivals->list);
}

const struct arrival *arrivals_first(const struct arrivals *arrivals)
{
    return arrivals->dropped < arrivals->list.count ? &arrivals->list.items[arrivals->dropped] : NULL;
}

const struct arrival *arrivals_last(const struct arrivals *arrivals)
{
    return arrivals->dropped < arrivals->list.count ? &arrivals->list.items[arrivals->list.count - 1] : NULL;
}

void arrivals_add(struct arrivals *arrivals, int64_t time, uint32_t end)
{
    const struct arrival *last = arrivals_last(arrivals);
    if (last && last->time >= time)
        arrivals->list.items[arrivals->list.count - 1].end = end;
    else
        array_push(&arrivals->list, {time, end});
    arrivals->is_unwritten = true;
}

static struct write begin_with_time(struct buffer *writes, enum write_verb verb, enum key key, int64_t time)
{
    char field[24];
    snprintf(field, sizeof field, "%" PRId64, time);
    struct write write = write_begin(writes, verb, key);
    write_add_text(write, field);
    return write;
}

void arrivals_write(struct arrivals *arrivals, struct buffer *writes)
{
    const struct arrival *last = arrivals_last(arrivals);
    if (last && arrivals->is_unwritten)
        write_add_number(begin_with_time(writes, WRITE_HSET, arrivals->key, last->time), last->end);
    arrivals->is_unwritten = false;
}

void arrivals_drop_first(struct arrivals *arrivals, struct buffer *writes)
{
    struct arrival *list = arrivals->list.items;
    begin_with_time(writes, WRITE_HDEL, arrivals->key, list[arrivals->dropped++].time);
    if (2 * arrivals->dropped > arrivals->list.count) {
        memmove(list, list + arrivals->dropped, (arrivals->list.count -= arrivals->dropped) * sizeof *list);
        arrivals->dropped = 0;
    }
}
