/* Finding stored records by their ids and their words. Redis only lists them by number.
 *
 * Records are only ever appended, so keeping up costs no more than reading the new ones. A record that is
 * found may have been deleted since it was read, so check its row in Redis. Zeroed, a search is empty. */
#pragma once

#include "redis/state.h"
#include "server/search_query.h"
#include "spout/id_table.h"

struct record_search {
    struct id_table ids;
    struct text_pool words; /* by record: the terms of its id and its values */
    ARRAY(bool) is_dead;
    /* The state's count of dead records at the last sweep, and how many have been noticed since. */
    uint64_t swept_dead, noticed_dead;
};

void record_search_free(struct record_search *search);

/* Reads the records that are new. */
int record_search_extend(struct record_search *search, struct store *store, const struct state *state,
                         struct error *error);
/* After that: makes `is_dead` complete. It reads all the records only if some have been deleted. */
int record_search_sweep(struct record_search *search, struct store *store, const struct state *state,
                        struct error *error);

/* The latest record with this id, or NO_RECORD. */
uint32_t record_search_find(const struct record_search *search, const char *id);

/* The first record from `first` on for which search_query_fits, or NO_RECORD. */
uint32_t record_search_next(const struct record_search *search, const struct search_query *query,
                            bool forgives, uint32_t first);
