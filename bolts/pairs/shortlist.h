/* Cuts a record's block members down to the few that are worth scoring: those with which it shares the
 * rarest terms. A term counts for log2 of the number of records over the number that have it. */
#pragma once

#include "bolts/pairs/term_sets.h"
#include "bolts/pairs/term_weights.h"
#include "common/tuples/blocks.h"

struct shortlist {
    const struct term_sets *sets;
    const struct frequencies *frequencies;
    size_t most;
    bool takes_any; /* fill the list, however little is shared: for a look-up, which may give few columns */
    bool is_uncounted; /* the record is not in the frequencies */
    struct term_weights weights;
    u64_array ranked;
};

void shortlist_free(struct shortlist *shortlist);

/* Moves the chosen ones of distinct members to the front, and returns how many they are. `place` is that of
 * the record of `blocked`. It reads MEMBERS_AHEAD members past the last: see member_queue.h. */
size_t shortlist_cut(struct shortlist *shortlist, const struct blocked_record *blocked, uint32_t place,
                     uint32_t *members, size_t count);
