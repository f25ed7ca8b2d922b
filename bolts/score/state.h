/* All that the score bolt holds. */
#pragma once

#include "bolts/score/settings.h"
#include "common/bolt.h"
#include "common/tuples/relay.h"
#include "matching/matcher/matcher.h"

enum score_counter {
    SCORE_COMPARED,
    SCORE_MATCHED,
    SCORE_MODELS,
};

/* A note for the next shard, which waits until this one has come as far. */
struct waiting_note {
    struct match match;
    enum note_kind kind;
    uint32_t position; /* it goes out before this shard's own verdicts on that record */
};

/* A batch that is on its way to Redis. */
struct unstored_batch {
    uint64_t number;
    uint32_t end; /* of its records */
};

struct score {
    struct matcher matcher;
    bool was_asked, has_added; /* a run that only answers a question does not learn from the decisions */

    /* A batch's records come with its first piece, and each must wait for the last of its candidates. */
    uint32_t position;    /* the latest record that a tuple of this batch has been about */
    u64_array candidates; /* the pair_keys of those that are this shard's */
    ARRAY(struct waiting_note) notes;
    size_t next_note;
    struct announcements said;

    struct raw_values looked_up; /* the records of a BATCH_QUERY */
    uint32_t next_looked_up;
    struct matcher aside; /* answers look-ups during the warm-up; open if it has a pool */

    ARRAY(struct unstored_batch) unstored;
    size_t stored_pairs; /* how many of the kept pairs are in Redis */
    bool model_is_new;
    bool pairs_are_new; /* all of them, since a revision */
};

/* Of several shards, only the first does. */
static inline bool score_learns(const struct bolt *bolt)
{
    return !bolt->context->shard.index;
}
