/* Cuts a record's block members down to the few that are worth scoring: those with which it shares the
 * rarest terms. A term counts for log2 of the number of records over the number that have it. */
#pragma once

#include "bolts/pairs/term_sets.h"

struct weighed_term {
    uint32_t id, rarity;
};

struct shortlist {
    const struct term_sets *sets;
    const struct frequencies *frequencies;
    size_t most;
    bool takes_any; /* fill the list, however little is shared: for a look-up, which may give few columns */
    bool is_uncounted;                /* the record is not in the frequencies */
    ARRAY(struct weighed_term) terms; /* the record's, as a hash table */
    u64_array ranked;
};

void shortlist_free(struct shortlist *shortlist);

/* Moves the chosen ones of distinct members to the front, and returns how many they are. */
size_t shortlist_cut(struct shortlist *shortlist, uint32_t record, uint32_t *members, size_t count);
