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

struct frequency {
    uint32_t count : 31;
    uint32_t risen : 1;
    uint32_t ranked_at; /* the `moment` when its rank last changed */
};

struct frequencies {
    ARRAY(struct frequency) terms;
    struct text_pool text;
    uint32_t least_stored; /* a term that fewer records have is not in Redis */
    uint32_t moment;       /* goes up with each record counted or discounted */
    u32_array urgent, risen;
    struct shard shard;
    bool is_resharded; /* Redis has the counts of another number of shards */
};

void frequencies_free(struct frequencies *frequencies);

int frequencies_restore(struct frequencies *frequencies, struct store *store, struct error *error);
/* Call it after the replay and before any other write. If the number of shards has changed, the stored counts
 * are dropped, and all become urgent. */
void frequencies_claim(struct frequencies *frequencies, struct buffer *writes);

/* Counts one record. `new_text` names the ids not seen before, in order. */
void frequencies_count(struct frequencies *frequencies, const uint32_t *ids, uint32_t count,
                       const char *new_text);
void frequencies_discount(struct frequencies *frequencies, const uint32_t *ids, uint32_t count);
/* Starts fetching what counting this record will need. */
void frequencies_prefetch(const struct frequencies *frequencies, const uint32_t *ids, uint32_t count);

/* Add to `output` the writes that cannot wait, or those that could. */
int frequencies_write_urgent(struct frequencies *frequencies, struct batch *output, struct error *error);
int frequencies_write_risen(struct frequencies *frequencies, struct batch *output, struct error *error);

static inline uint32_t frequency_rank(uint32_t count)
{
    return floor_log2(count | 1);
}

/* An id past the known terms, as a query may have, ranks as rarest. */
static inline term_key frequencies_key(const struct frequencies *frequencies, uint32_t id)
{
    uint32_t count = id < frequencies->terms.count ? frequencies->terms.items[id].count : 0;
    return (term_key)frequency_rank(count) << 32 | id;
}
