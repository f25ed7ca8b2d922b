/* Every record's terms, kept rarest first. This is RIJOIN+'s reorder-on-rank-change, taken further: a record
 * is sorted only when it is about to be paired and its terms' ranks are no longer in order.
 *
 * Frequent terms appear early in a stream, so most of a record's ids fit in 16 bits, and those come last. A
 * record is stored as 16-bit numbers: its count of terms, the low half of each id, and the high halves up to
 * the last that is not 0. */
#pragma once

#include "bolts/pairs/frequencies.h"
#include "bolts/pairs/signature.h"

struct term_sets {
    struct offsets ends; /* of each record in `halves` */
    ARRAY(uint16_t) halves;
    bool are_signed;
    ARRAY(struct signature) signatures; /* empty unless they are signed */
};

/* One record's terms. Good until the next record is added. */
struct term_set {
    uint16_t *lows; /* the high halves follow them */
    uint32_t count, high_count;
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

/* Writes its `count` ids. */
void term_set_ids(struct term_set set, uint32_t *ids);

/* Starts fetching what the next function will need for these records. */
void term_sets_prefetch_keys(const struct term_sets *sets, const struct frequencies *frequencies,
                             const uint32_t *records, size_t count);
/* Fills `keys` with the record's terms, ascending. True if that took a reordering. */
bool term_sets_keys(struct term_sets *sets, const struct frequencies *frequencies, uint32_t record,
                    term_key *keys);

static inline uint32_t term_sets_count(const struct term_sets *sets)
{
    return offsets_count(&sets->ends);
}

static inline struct term_set term_sets_get(const struct term_sets *sets, uint32_t record)
{
    uint16_t *halves = sets->halves.items + offsets_start(&sets->ends, record);
    return (struct term_set){halves + 1, *halves,
                             min_u32(*halves, offsets_size(&sets->ends, record) - 1 - *halves)};
}

/* Reaching a record's terms takes two cache misses. These start the first and the second. A record that has
 * yet to be added stands for the last that has been. */
static inline void term_sets_prefetch_place(const struct term_sets *sets, uint32_t record)
{
    offsets_prefetch(&sets->ends, min_u32(record, term_sets_count(sets) - 1));
}

static inline void term_sets_prefetch_terms(const struct term_sets *sets, uint32_t record)
{
    record = min_u32(record, term_sets_count(sets) - 1);
    const uint16_t *halves = sets->halves.items + offsets_start(&sets->ends, record);
    prefetch(halves);
    /* The low halves, which are all that most members need, end about here. */
    prefetch(halves + max_u32(16, offsets_size(&sets->ends, record) * 3 / 4));
}
