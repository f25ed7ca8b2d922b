#include "spout/column_clock.h"

#include <inttypes.h>

#include "common/base/numbers.h"
#include "redis/writes.h"

#define STEPS_IN_A_WINDOW 10

int column_clock_load(struct column_clock *clock, const char *column, int64_t window,
                      const struct state *state, struct store *store, struct error *error)
{
    *clock = (struct column_clock){column, CLOCK_UNSET, .most_step = window / STEPS_IN_A_WINDOW};
    struct buffer stored = {0};
    int result = store_hash_get(store, KEY_META, EXPIRY_CLOCK_FIELD, &stored, error);
    char *rest = (char *)buffer_text(&stored);
    int64_t numbers[3 + 2 * COUNT_OF(clock->leaps)];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtoll(rest, &rest, 10);
    if (*rest && !strcmp(rest + 1, column)) {
        clock->covers_stored = (uint64_t)numbers[0] == state->dropped + state->records;
        clock->time = numbers[1];
        clock->leap_count =
            clock->covers_stored ? (unsigned)min_size((size_t)numbers[2], COUNT_OF(clock->leaps)) : 0;
        for (size_t i = 0; i < clock->leap_count; i++)
            clock->leaps[i] = (struct leap){numbers[3 + 2 * i], (uint32_t)numbers[4 + 2 * i]};
    }
    buffer_free(&stored);
    return result;
}

static int64_t earlier_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The two later leaps may still be ahead of the new time, and then count towards the next move. */
static void follow_leaps(struct column_clock *clock, struct leap third)
{
    struct leap second = clock->leaps[1];
    clock->time = earlier_of(earlier_of(clock->leaps[0].time, second.time), third.time);
    clock->leap_count = 0;
    column_clock_see(clock, second.time, second.age);
    column_clock_see(clock, third.time, third.age);
}

void column_clock_see(struct column_clock *clock, int64_t time, uint32_t age)
{
    clock->is_unwritten = true;
    if (time <= clock->time + clock->most_step) {
        clock->time = time > clock->time ? time : clock->time;
        clock->leap_count = 0;
        return;
    }
    for (size_t i = 0; i < clock->leap_count; i++)
        if (clock->leaps[i].age == age) {
            clock->leaps[i].time = time;
            return;
        }
    if (clock->leap_count < COUNT_OF(clock->leaps))
        clock->leaps[clock->leap_count++] = (struct leap){time, age};
    else
        follow_leaps(clock, (struct leap){time, age});
}

void column_clock_write(struct column_clock *clock, const struct state *state, struct buffer *writes)
{
    if (!clock->is_unwritten)
        return;
    struct buffer text = {0};
    buffer_format(&text, "%" PRIu64 " %" PRId64 " %u ", state->dropped + state->records, clock->time,
                  clock->leap_count);
    for (size_t i = 0; i < COUNT_OF(clock->leaps); i++) {
        struct leap leap = i < clock->leap_count ? clock->leaps[i] : (struct leap){0};
        buffer_format(&text, "%" PRId64 " %u ", leap.time, leap.age);
    }
    buffer_append_text(&text, clock->column);
    write_field(writes, KEY_META, EXPIRY_CLOCK_FIELD, buffer_text(&text));
    buffer_free(&text);
    clock->is_unwritten = false;
}
