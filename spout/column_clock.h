/* The clock of `expire_column`: how far the times in that column have come.
 *
 * If it were simply the latest time, one mistyped year would make every other record expire. So a row moves
 * it by at most a tenth of the window. A row that is further ahead is a *leap*, which leaves it alone. Only
 * when three records in a row are leaps does it move, to the earliest of the three.
 *
 * It is stored in EXPIRY_CLOCK_FIELD as "RECORDS TIME LEAPS TIME AGE TIME AGE COLUMN". RECORDS is how many
 * the state had ever had, which shows whether any have come since without moving it. */
#pragma once

#include "redis/state.h"

#define CLOCK_UNSET (INT64_MIN / 2) /* earlier than any time, and safe to add a window to */
#define CLOCK_LEAPS_NEEDED 3

struct column_clock {
    const char *column;
    int64_t time, most_step;
    struct leap {
        int64_t time;
        uint32_t age; /* of the record, which its updates share */
    } leaps[CLOCK_LEAPS_NEEDED - 1];
    unsigned leap_count;
    bool covers_stored; /* it has seen all the records that were stored when it was loaded */
    bool is_unwritten;
};

/* `column` must outlive it. */
int column_clock_load(struct column_clock *clock, const char *column, int64_t window,
                      const struct state *state, struct store *store, struct error *error);

/* Takes the time of the next record. */
void column_clock_see(struct column_clock *clock, int64_t time, uint32_t age);

/* Stores it, if it has seen a record since it was last stored. */
void column_clock_write(struct column_clock *clock, const struct state *state, struct buffer *writes);
