/* The counts stand still while records are judged, and move on only at fixed record numbers. The records
 * between two such numbers are a period. Since a record's verdicts depend on nothing else that changes within
 * its period, any number of threads can judge them, in batches of any size, with the same result.
 *
 * A period is a 64th of the records so far, or less, so the counts are never far behind. A training also
 * brings them up to date, and the stored model says where that was, so a restart finds the same counts. */
#pragma once

#include "matching/matcher/state.h"

#define LONGEST_PERIOD 1024

static inline uint32_t period_length(uint32_t record)
{
    return min_u32(max_u32((1u << floor_log2(record | 1)) / 64, 1), LONGEST_PERIOD);
}

static inline uint32_t period_start(uint32_t record)
{
    return record & ~(period_length(record) - 1);
}

static inline uint32_t period_end(uint32_t record)
{
    return period_start(record) + period_length(record);
}

/* Counts the records that should be counted by now. */
void periods_catch_up(struct matcher *matcher);
/* Counts them all, for a training. */
void periods_count_all(struct matcher *matcher);
/* Takes a record that is about to be deleted out of the counts. */
void periods_uncount(struct matcher *matcher, uint32_t record);

/* Call it whenever the model has changed. The functions above do. */
void periods_set_standard(struct matcher *matcher);
