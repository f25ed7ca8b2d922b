/* The counts stand still while records are judged, and move on only when a fixed number of records have come.
 * The records between two such moments are a period. Since a record's verdicts depend on nothing else that
 * changes within its period, any number of threads can judge them, in batches of any size, with the same
 * result.
 *
 * The counts leave out the newest live records: as many as have come since the period began or the model was
 * learnt, and at most a 64th of all. This rule knows nothing of record numbers or of the past, so a restart
 * or a compaction finds the same counts. Only which shard counts a record goes by its number. */
#pragma once

#include "matching/matcher/state.h"

#define LONGEST_PERIOD 1024

/* How many live records can come, one after the other, before the counts must move on. */
uint32_t periods_room(const struct matcher *matcher);
/* Whether a period has just ended. */
bool periods_at_start(const struct matcher *matcher);

/* Brings the counts to where they should be. */
void periods_catch_up(struct matcher *matcher);
/* Counts them all, for a training. */
void periods_count_all(struct matcher *matcher);
/* Takes a record that is about to be deleted out of the counts. */
void periods_uncount(struct matcher *matcher, uint32_t record);

/* Call it whenever the model has changed. Counting does. */
void periods_set_standard(struct matcher *matcher);
