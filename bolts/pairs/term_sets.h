/* Every record's terms, kept rarest first. This is RIJOIN+'s reorder-on-rank-change, taken further: a record
 * is sorted only when it is about to be paired and the rank of one of its terms has changed since. */
#pragma once

#include "bolts/pairs/frequencies.h"
#include "bolts/pairs/signature.h"

#define TERM_ERASED UINT32_MAX /* stands for each term of a deleted record */

struct term_sets {
    struct offsets ends; /* of each record's terms in `ids` */
    u32_array sorted_at; /* by record: a moment of the frequencies, or 0 for never */
    bool are_signed;
    ARRAY(struct signature) signatures; /* empty unless they are signed */
    u32_array ids;
    u64_array seen; /* a bit for each record; all clear between calls */
};

void term_sets_free(struct term_sets *sets);

/* Adds the next record. */
void term_sets_add(struct term_sets *sets, const uint32_t *ids, uint32_t count);
/* Makes the signatures of sets that were loaded from a snapshot, which has none. */
void term_sets_sign(struct term_sets *sets);
/* Takes back the last term_sets_add. */
void term_sets_drop_last(struct term_sets *sets);
/* Leaves the record without terms, so that it pairs with nothing. */
void term_sets_erase(struct term_sets *sets, uint32_t record);

/* Reaching a record's terms takes two cache misses. These start the first and the second, and pass over any
 * member that has not been added. */
void term_sets_prefetch_places(const struct term_sets *sets, const uint32_t *members, size_t count);
void term_sets_prefetch_ids(const struct term_sets *sets, const uint32_t *members, size_t count);

/* Drops the repeats among `members`, and returns how many are left. */
size_t term_sets_gather(struct term_sets *sets, uint32_t *members, size_t count);

/* Starts fetching what the next function will need. */
void term_sets_prefetch_keys(const struct term_sets *sets, const struct frequencies *frequencies,
                             uint32_t record);
/* Fills `keys` with the record's terms, ascending. True if that took a reordering. */
bool term_sets_keys(struct term_sets *sets, const struct frequencies *frequencies, uint32_t record,
                    term_key *keys);

static inline uint32_t term_sets_count(const struct term_sets *sets)
{
    return offsets_count(&sets->ends);
}

static inline uint32_t *term_sets_ids(const struct term_sets *sets, uint32_t record)
{
    return sets->ids.items + offsets_start(&sets->ends, record);
}

static inline uint32_t term_sets_size(const struct term_sets *sets, uint32_t record)
{
    uint32_t size = offsets_size(&sets->ends, record);
    return size && *term_sets_ids(sets, record) != TERM_ERASED ? size : 0;
}
