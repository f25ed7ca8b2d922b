#include "spout/expiry.h"

#include <time.h>

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "redis/writes.h"
#include "spout/times.h"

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

static int load_due(struct store *store, int64_t *due, struct error *error)
{
    struct buffer stored = {0};
    int result = store_hash_get(store, KEY_META, EXPIRY_DUE_FIELD, &stored, error);
    *due = stored.size ? strtoll(buffer_text(&stored), NULL, 10) : -1;
    buffer_free(&stored);
    return result;
}

int expiry_is_owed(const struct spout_settings *settings, struct store *store, bool *is_owed,
                   struct error *error)
{
    int64_t due = EXPIRY_NEVER;
    int result = times_read_duration(settings->expire) ? load_due(store, &due, error) : 0;
    *is_owed = due <= time(NULL);
    return result;
}

static bool is_by_column(const struct expiry *expiry)
{
    return expiry->clock.column;
}

/* The machine's time is rounded up, so that nothing goes early. */
static int64_t arrival_time(const struct expiry *expiry)
{
    const struct arrival *last = arrivals_last(&expiry->arrivals);
    if (is_by_column(expiry))
        return expiry->clock.time;
    return last && last->time > expiry->now ? last->time : expiry->now + 1;
}

void expiry_note_batch(struct expiry *expiry, uint32_t records)
{
    if (expiry->seconds && !is_by_column(expiry))
        arrivals_add(&expiry->arrivals, arrival_time(expiry), records);
}

int expiry_open(struct expiry *expiry, const struct spout_settings *settings, const struct state *state,
                struct store *store, struct error *error)
{
    *expiry = (struct expiry){.seconds = times_read_duration(settings->expire), .now = time(NULL)};
    if (!expiry->seconds)
        return 0;
    if (expiry_find_field(&state->schema, settings, &expiry->field, error) ||
        load_due(store, &expiry->stored_due, error) ||
        arrivals_load(&expiry->reject_arrivals, KEY_REJECT_ARRIVALS, store, error))
        return -1;
    if (expiry->field != SCHEMA_NONE)
        return column_clock_load(&expiry->clock, state->schema.names.items[expiry->field], expiry->seconds,
                                 state, store, error);
    if (arrivals_load(&expiry->arrivals, KEY_ARRIVALS, store, error))
        return -1;
    const struct arrival *last = arrivals_last(&expiry->arrivals);
    if ((last ? last->end : 0) < state->records) /* some were stored by a run in which nothing expired */
        expiry_note_batch(expiry, (uint32_t)state->records);
    return 0;
}

void expiry_free(struct expiry *expiry)
{
    arrivals_free(&expiry->arrivals);
    arrivals_free(&expiry->reject_arrivals);
    array_free(&expiry->heap);
    array_free(&expiry->times);
}

void expiry_tick(struct expiry *expiry)
{
    expiry->now = time(NULL);
}

const char *expiry_time_of_new(const struct expiry *expiry, const struct record *record, int64_t *time)
{
    *time = arrival_time(expiry);
    if (!is_by_column(expiry))
        return NULL;
    if (!times_read_instant(record->fields[expiry->field], time))
        return "its --expire-column has no time (write it as 2024-03-25, 2024-03-25T14:30:00Z or in Unix "
               "seconds)";
    /* A record of the far future would never expire. */
    return times_is_in_the_future((double)*time)
               ? "its --expire-column has a time more than a day in the future"
               : NULL;
}

int64_t expiry_time_of_stored(struct expiry *expiry, const struct record *record)
{
    int64_t time;
    if (!expiry->seconds)
        return EXPIRY_NEVER;
    if (is_by_column(expiry) && !expiry_time_of_new(expiry, record, &time))
        return time;
    if (is_by_column(expiry)) {
        if (!expiry->has_warned)
            log_warning(
                "some records were stored before --expire-column was set, and have no usable time in \"%s\"; "
                "they never expire, so update or forget them",
                expiry->clock.column);
        expiry->has_warned = true;
        return EXPIRY_NEVER;
    }
    while (expiry->arrivals.list.items[expiry->arrivals_passed].end <= record->number)
        expiry->arrivals_passed++;
    return expiry->arrivals.list.items[expiry->arrivals_passed].time;
}

static bool is_due(const struct expiry *expiry, int64_t time)
{
    return time <= (is_by_column(expiry) ? expiry->clock.time : expiry->now) - expiry->seconds;
}

bool expiry_is_due_by(const struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                      int64_t time)
{
    if (!expiry->seconds || holder->record == ID_VACANT)
        return false;
    int64_t held = expiry->times.items[id_table_place(ids, holder)];
    return is_due(expiry, held) || (is_by_column(expiry) && held <= time - expiry->seconds);
}

static bool precedes(struct timed_record a, struct timed_record b)
{
    return a.time != b.time ? a.time < b.time : a.record < b.record;
}

void expiry_add(struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                int64_t time, bool is_stored)
{
    if (!expiry->seconds)
        return;
    while (expiry->times.count < ids->holders.count)
        array_push(&expiry->times, EXPIRY_NEVER);
    expiry->times.items[id_table_place(ids, holder)] = time;
    if (time == EXPIRY_NEVER)
        return;
    if (is_by_column(expiry) && !(is_stored && expiry->clock.covers_stored))
        column_clock_see(&expiry->clock, time, holder->age);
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

/* The machine's time at which the earliest record or rejected row is due. */
static int64_t next_due(const struct expiry *expiry)
{
    const struct arrival *reject = arrivals_first(&expiry->reject_arrivals);
    int64_t earliest = expiry->heap.count ? expiry->heap.items[0].time : EXPIRY_NEVER;
    earliest = reject && reject->time < earliest ? reject->time : earliest;
    if (is_by_column(expiry))
        return is_due(expiry, earliest) ? 0 : EXPIRY_NEVER;
    return earliest == EXPIRY_NEVER ? EXPIRY_NEVER : earliest < 0 ? 0 : earliest + expiry->seconds;
}

void expiry_write(struct expiry *expiry, const struct state *state, const struct rejected_rows *rejects,
                  struct buffer *writes)
{
    if (!expiry->seconds)
        return;
    const struct arrival *last = arrivals_last(&expiry->reject_arrivals);
    if (rejects->texts_end > (last ? last->end : expiry->rejects_expired) &&
        arrival_time(expiry) != CLOCK_UNSET)
        arrivals_add(&expiry->reject_arrivals, arrival_time(expiry), rejects->texts_end);
    arrivals_write(&expiry->reject_arrivals, writes);
    arrivals_write(&expiry->arrivals, writes);
    column_clock_write(&expiry->clock, state, writes);
    if (next_due(expiry) != expiry->stored_due)
        write_number_field(writes, KEY_META, EXPIRY_DUE_FIELD,
                           (uint64_t)(expiry->stored_due = next_due(expiry)));
}

static bool first_is_due(const struct expiry *expiry, const struct arrivals *arrivals)
{
    return arrivals_first(arrivals) && is_due(expiry, arrivals_first(arrivals)->time);
}

struct id_holder *expiry_next_due(struct expiry *expiry, struct id_table *ids, struct buffer *writes)
{
    while (expiry->heap.count && is_due(expiry, expiry->heap.items[0].time)) {
        struct timed_record due = take_earliest(expiry);
        if (ids->holders.items[due.holder].record == due.record)
            return &ids->holders.items[due.holder];
    }
    while (first_is_due(expiry, &expiry->arrivals))
        arrivals_drop_first(&expiry->arrivals, writes);
    return NULL;
}

bool expiry_erase_rejects(struct expiry *expiry, struct rejected_rows *rejects, size_t most,
                          struct buffer *writes)
{
    size_t erased = 0;
    while (erased < most && first_is_due(expiry, &expiry->reject_arrivals)) {
        size_t end = min_size(arrivals_first(&expiry->reject_arrivals)->end, rejects->rows.count);
        if (expiry->rejects_expired < end)
            erased += rejected_rows_erase(rejects, expiry->rejects_expired++, NULL, writes);
        else
            arrivals_drop_first(&expiry->reject_arrivals, writes);
    }
    return erased > 0;
}
