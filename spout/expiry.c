#include "spout/expiry.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "redis/writes.h"
#include "spout/times.h"

#define LONG_AGO (INT64_MIN / 2)

int expiry_find_field(const struct schema *schema, const struct spout_settings *settings, uint32_t *field,
                      struct error *error)
{
    *field = SCHEMA_NONE;
    if (!settings->expire_column || !*settings->expire_column)
        return 0;
    if (!settings->expire || !*settings->expire)
        return error_set(error, STATUS_USAGE,
                         "--expire-column needs a duration; add one, such as --expire 90d");
    return schema_require(schema, settings->expire_column, field, error)
               ? error_wrap(error, "--expire-column")
               : 0;
}

static int64_t later_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static struct arrival last_arrival(const struct expiry *expiry)
{
    size_t count = expiry->arrivals.count;
    return count > expiry->arrivals_gone ? expiry->arrivals.items[count - 1] : (struct arrival){LONG_AGO, 0};
}

/* Rounded up, so that no record goes early, and in order even if the machine's clock is set back. */
static int64_t arrival_time(const struct expiry *expiry)
{
    return later_of(expiry->clock + 1, last_arrival(expiry).time);
}

static void add_arrival(struct expiry *expiry, uint32_t end)
{
    struct arrival arrival = {arrival_time(expiry), end};
    expiry->arrivals.count -= last_arrival(expiry).time == arrival.time;
    array_push(&expiry->arrivals, arrival);
    expiry->owes_arrival = true;
}

static void write_last_arrival(struct expiry *expiry, struct buffer *writes)
{
    struct write write = write_begin(writes, WRITE_HSET, KEY_ARRIVALS);
    write_add_number(write, (uint64_t)last_arrival(expiry).time);
    write_add_number(write, last_arrival(expiry).end);
    expiry->owes_arrival = false;
}

static int read_arrival(void *context, const char *field, const char *value, struct error *error)
{
    struct expiry *expiry = context;
    uint64_t time, end;
    if (!text_to_u64(field, &time) || !text_to_u64(value, &end) || time > EXPIRY_NEVER || end > UINT32_MAX)
        return error_set(error, STATUS_FAILED,
                         "the state is damaged: its arrivals cannot be read; restore it from a backup");
    array_push(&expiry->arrivals, {(int64_t)time, (uint32_t)end});
    return 0;
}

static int earliest_first(const void *a, const void *b)
{
    int64_t x = ((const struct arrival *)a)->time, y = ((const struct arrival *)b)->time;
    return (x > y) - (x < y);
}

static int load_arrivals(struct expiry *expiry, uint32_t records, struct store *store, struct error *error)
{
    if (store_hash_each(store, KEY_ARRIVALS, read_arrival, expiry, error))
        return -1;
    array_sort(&expiry->arrivals, earliest_first);
    expiry_tick(expiry);
    if (last_arrival(expiry).end < records) /* some were stored by a run in which nothing expired */
        add_arrival(expiry, records);
    return 0;
}

int expiry_open(struct expiry *expiry, const struct spout_settings *settings, const struct state *state,
                struct store *store, struct error *error)
{
    *expiry = (struct expiry){times_read_duration(settings->expire), .clock = LONG_AGO};
    if (!expiry->seconds)
        return 0;
    if (expiry_find_field(&state->schema, settings, &expiry->field, error))
        return -1;
    if (expiry->field == SCHEMA_NONE)
        return load_arrivals(expiry, (uint32_t)state->records, store, error);
    expiry->clock_field = memory_format("latest_time:%s", state->schema.names.items[expiry->field]);
    struct buffer stored = {0};
    int result = store_hash_get(store, KEY_META, expiry->clock_field, &stored, error);
    if (stored.size)
        expiry->clock = strtoll(buffer_text(&stored), NULL, 10);
    buffer_free(&stored);
    return result;
}

void expiry_free(struct expiry *expiry)
{
    free(expiry->clock_field);
    array_free(&expiry->arrivals);
    array_free(&expiry->heap);
    array_free(&expiry->times);
}

void expiry_tick(struct expiry *expiry)
{
    if (!expiry->clock_field)
        expiry->clock = time(NULL);
}

/* One mistyped year would make every other record due. A day allows for times that leave out their zone. */
static bool is_in_the_future(int64_t seconds)
{
    return seconds > time(NULL) + DAY_SECONDS;
}

const char *expiry_time_of_new(const struct expiry *expiry, const struct record *record, int64_t *time)
{
    *time = arrival_time(expiry);
    if (!expiry->clock_field)
        return NULL;
    if (!times_read_instant(record->fields[expiry->field], time))
        return "its --expire-column has no time (write it as 2024-03-25, 2024-03-25T14:30:00Z or in Unix "
               "seconds)";
    return is_in_the_future(*time) ? "its --expire-column has a time more than a day in the future" : NULL;
}

int64_t expiry_time_of_stored(struct expiry *expiry, const struct record *record)
{
    int64_t time;
    if (!expiry->seconds)
        return EXPIRY_NEVER;
    if (expiry->clock_field)
        return expiry_time_of_new(expiry, record, &time) ? EXPIRY_NEVER : time;
    while (expiry->arrivals.items[expiry->arrivals_passed].end <= record->number)
        expiry->arrivals_passed++;
    return expiry->arrivals.items[expiry->arrivals_passed].time;
}

static bool is_due(const struct expiry *expiry, int64_t time)
{
    return time <= expiry->clock - expiry->seconds;
}

bool expiry_is_due_by(const struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                      int64_t time)
{
    if (!expiry->seconds || holder->record == ID_VACANT)
        return false;
    int64_t held = expiry->times.items[id_table_place(ids, holder)];
    return is_due(expiry, held) || (expiry->clock_field && held <= time - expiry->seconds);
}

static bool precedes(struct timed_record a, struct timed_record b)
{
    return a.time != b.time ? a.time < b.time : a.record < b.record;
}

void expiry_add(struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                int64_t time)
{
    if (!expiry->seconds)
        return;
    while (expiry->times.count < ids->holders.count)
        array_push(&expiry->times, EXPIRY_NEVER);
    expiry->times.items[id_table_place(ids, holder)] = time;
    if (time == EXPIRY_NEVER)
        return;
    if (expiry->clock_field)
        expiry->clock = later_of(expiry->clock, time);
    struct timed_record added = {time, holder->record, id_table_place(ids, holder)};
    size_t at = expiry->heap.count;
    array_push(&expiry->heap, added);
    struct timed_record *heap = expiry->heap.items;
    for (; at && precedes(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static struct timed_record take_earliest(struct expiry *expiry)
{
    struct timed_record *heap = expiry->heap.items, earliest = heap[0], last = heap[--expiry->heap.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < expiry->heap.count; at = child) {
        child += child + 1 < expiry->heap.count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return earliest;
}

void expiry_write_batch(struct expiry *expiry, uint32_t records, struct buffer *writes)
{
    if (expiry->clock_field) {
        char clock[24];
        snprintf(clock, sizeof clock, "%" PRId64, expiry->clock);
        write_field(writes, KEY_META, expiry->clock_field, clock);
    } else if (expiry->seconds) {
        add_arrival(expiry, records);
        write_last_arrival(expiry, writes);
    }
}

static void drop_due_arrivals(struct expiry *expiry, struct buffer *writes)
{
    struct arrival *arrivals = expiry->arrivals.items;
    size_t *gone = &expiry->arrivals_gone;
    while (*gone < expiry->arrivals.count && is_due(expiry, arrivals[*gone].time))
        write_add_number(write_begin(writes, WRITE_HDEL, KEY_ARRIVALS), (uint64_t)arrivals[(*gone)++].time);
    if (2 * *gone > expiry->arrivals.count) {
        memmove(arrivals, arrivals + *gone, (expiry->arrivals.count -= *gone) * sizeof *arrivals);
        *gone = 0;
    }
}

struct id_holder *expiry_next_due(struct expiry *expiry, struct id_table *ids, struct buffer *writes)
{
    while (expiry->heap.count && is_due(expiry, expiry->heap.items[0].time)) {
        struct timed_record due = take_earliest(expiry);
        if (ids->holders.items[due.holder].record == due.record)
            return &ids->holders.items[due.holder];
    }
    if (expiry->owes_arrival)
        write_last_arrival(expiry, writes);
    drop_due_arrivals(expiry, writes);
    return NULL;
}
