/* Compaction: takes the numbers of deleted records out of a state.
 *
 * Every table in Redis and in the bolts goes by record number, and an update takes a new number, so they
 * would all grow with the state's history. Compaction numbers the live records again from 0, in the same
 * order, and changes every stored number to match. No result changes, and no event is emitted. Whatever holds
 * the old numbers in memory must then be restored from Redis.
 *
 * The new keys are drafted in pieces beside the old ones, as NAME:draft:key, and one transaction renames them
 * all. So a kill at any moment leaves a whole state, and perhaps some drafts. */
#pragma once

#include "redis/state.h"

/* Whether dead numbers outnumber both the live ones and `least`. Waiting for that keeps the work of all
 * compactions in proportion to the number of removals. */
static inline bool compaction_is_due(uint64_t numbers, uint64_t dead, uint64_t least)
{
    return dead > least && dead > numbers / 2;
}

/* For the writer of `epoch`, while nothing else writes, and not during a rebuild. `state` is as stored, and
 * is out of date afterwards. */
int compaction_run(struct store *store, const struct state *state, uint64_t epoch, struct error *error);

/* Drafts hold records, so a new writer removes any that a killed one has left. */
int compaction_remove_drafts(struct store *store, struct error *error);
