/* The pairs that a review may ask about, and the choice among them.
 *
 * An answer teaches most where the model, as corrected so far, is least sure (uncertainty sampling, after
 * Lewis and Gale). A pair counts for more if its clusters are large, and for less if they have been asked
 * about already. Some chance is mixed in, or the questions would all be of one kind. */
#pragma once

#include "common/tuples/audit.h"
#include "matching/review/fit_correction.h"

struct candidate {
    uint32_t earlier, later;
    int stored_total, total; /* with the stored model's correction, and with that of all the answers */
    bool may_be_asked, is_doubtful;
};

struct pool {
    ARRAY(struct candidate) candidates; /* in the order of their pairs */
    ARRAY(float) features;              /* `size` for each */
    uint32_t size;
    double threshold;
    u32_array clusters, sizes; /* by record: the oldest of its cluster; and at that one, how many it has */
    struct ledger decisions;
    struct fit_examples anchors;
    struct correction correction;
};

/* Takes the matcher's most doubtful pairs and those that are decided, and learns from the decisions. It
 * takes over `decisions` and `clusters`, and needs neither the matcher nor the audit afterwards.
 * Pairs that the audit has handed out are not asked about. */
void pool_open(struct pool *pool, const struct matcher *matcher, struct ledger *decisions,
               u32_array *clusters, const struct audit *audit);
void pool_close(struct pool *pool);

/* Call it after a change to `decisions`. */
void pool_learn(struct pool *pool);

/* Appends the places of up to `count` candidates. No two touch the same cluster. */
void pool_choose(struct pool *pool, size_t count, u32_array *chosen);

/* Asks from now on only about the `count` candidates that are nearest the threshold, and appends their
 * places. */
void pool_narrow(struct pool *pool, size_t count, u32_array *kept);

/* How many of the candidates the answers take across the threshold, each way. */
struct review_effect {
    size_t answers, linked, unlinked;
};

struct review_effect pool_effect(const struct pool *pool);
