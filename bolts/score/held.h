/* The candidates that the next model will be learnt from. A replay brings no candidates, so these are kept in
 * KEY_CANDIDATES too. */
#pragma once

#include "common/tuples/pair.h"
#include "redis/store.h"

struct held {
    match_array candidates;
    size_t stored; /* how many of them have been written */
};

int held_restore(struct held *held, struct store *store, uint32_t stored_records, struct error *error);
/* Writes those that are new. */
void held_store(struct held *held, struct buffer *writes);
/* Lets go of those whose later record is before `first`. */
void held_drop_before(struct held *held, uint32_t first, struct buffer *writes);
