/* How many records have each term, in memory and in Redis.
 *
 * A term's rank is its frequency class, floor(log2(count)), with ties settled by id. A term thus changes
 * rank only when its count doubles, where a place in a sorted table would change all the time.
 *
 * Writing every increment would cost Redis more than the whole join. So a term is written when its count
 * reaches `least_stored` and when a deletion lowers it, and counts that rose further are written together,
 * later. A replay marks them all as risen, which repairs whatever a crash cut off.
 *
 * Each shard counts its own records. Where there are several, a field in Redis is the term, a space, and the
 * shard's number. */
#pragma once

#include <stdbool.h>

#include "common/base/numbers.h"
#include "common/containers/text_pool.h"
#include "common/shard.h"
#include "common/tuples/batch.h"
#include "common/tuples/pair.h"
#include "redis/store.h"

/* Most terms occur once, and need neither a count of their own nor their text. So a term leads to a *tally*,
 * and tallies 0 and 1 are shared: their counts are always 0 and 1. */
#define SHARED_TALLIES 2

struct tally {
    uint32_t count : 31;
    uint32_t risen : 1;
};

struct frequencies {
    u32_array terms; /* by id: its tally */
    ARRAY(struct tally) tallies;
    struct text_pool text;   /* by tally */
    uint32_t least_stored;   /* a term that fewer records have is not in Redis */
    u32_array urgent, risen; /* tallies to be written */
    struct shard shard;
    bool is_resharded; /* Redis has the counts of another number of shards */
};

#define NONE_STORED UINT32_MAX /* for `least_stored`; then no text is kept either */

void frequencies_init(struct frequencies *frequencies, struct shard shard, uint32_t least_stored);
void frequencies_free(struct frequencies *frequencies);

int frequencies_restore(struct frequencies *frequencies, struct store *store, struct error *error);
/* Call it after the replay and before any other write. If the number of shards has changed, the stored counts
 * are dropped, and all become urgent. */
void frequencies_claim(struct frequencies *frequencies, struct buffer *writes);

/* Counts one record. The texts, up to `texts_end`, are those of its first terms: see blocks.h. Returns false
 * if the ids or the texts cannot be right. */
bool frequencies_count(struct frequencies *frequencies, const uint32_t *ids, uint32_t count,
                       const char *texts, const char *texts_end);
void frequencies_discount(struct frequencies *frequencies, const uint32_t *ids, uint32_t count);

/* Add to `output` the writes that cannot wait, or those that could. */
int frequencies_write_urgent(struct frequencies *frequencies, struct batch *output, struct error *error);
int frequencies_write_risen(struct frequencies *frequencies, struct batch *output, struct error *error);

/* An id past the known terms, as a look-up may have, counts 0. */
static inline uint32_t frequencies_get(const struct frequencies *frequencies, uint32_t id)
{
    return id < frequencies->terms.count ? frequencies->tallies.items[frequencies->terms.items[id]].count : 0;
}

/* The bits of a key are a 1, five for the rank, and the id. An id that is too large for that is its own key,
 * and so ranks as rarest: its term had not been seen among 67 million others. */
#define KEY_IS_RANKED 0x80000000u
#define KEY_ID_BITS 26

static inline term_key frequencies_key(const struct frequencies *frequencies, uint32_t id)
{
    uint32_t rank = floor_log2(frequencies_get(frequencies, id) | 1);
    return id >> KEY_ID_BITS ? id : KEY_IS_RANKED | rank << KEY_ID_BITS | id;
}

static inline uint32_t term_key_id(term_key key)
{
    return key & KEY_IS_RANKED ? key % (1U << KEY_ID_BITS) : key;
}

/* Reaching a count takes two cache misses. These start the first and the second. */
static inline void frequencies_prefetch_term(const struct frequencies *frequencies, uint32_t id)
{
    if (id < frequencies->terms.count)
        prefetch(&frequencies->terms.items[id]);
}

static inline void frequencies_prefetch_tally(const struct frequencies *frequencies, uint32_t id)
{
    if (id < frequencies->terms.count)
        prefetch(&frequencies->tallies.items[frequencies->terms.items[id]]);
}
