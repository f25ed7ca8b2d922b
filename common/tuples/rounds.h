/* Rounds of learning. Each request to learn gives the next round's number to the answers that are new. So
 * the last learning can be taken back, also after a restart: its answers become corrections, which go on
 * binding their pairs but teach nothing, and the state learns again. */
#pragma once

#include "common/tuples/decision.h"

/* Of the answers that may teach. */
struct rounds {
    uint32_t last;               /* the highest number, or 0 */
    size_t numbered, unnumbered; /* how many have one, and how many have none */
};

static inline struct rounds rounds_count(const struct ledger *ledger)
{
    struct rounds rounds = {0};
    for (size_t i = 0; i < ledger->decisions.count; i++) {
        const struct decision *decision = &ledger->decisions.items[i];
        if (!decision_may_teach(decision))
            continue;
        ++*(decision->round ? &rounds.numbered : &rounds.unnumbered);
        rounds.last = decision->round > rounds.last ? decision->round : rounds.last;
    }
    return rounds;
}

/* A model that comes unasked, as at the end of a run, learns from answers without numbering them. Given how
 * many answers the present model has learnt from, this is how many of the unnumbered ones it has. */
static inline size_t rounds_learnt_unasked(struct rounds rounds, size_t learnt)
{
    size_t more = learnt > rounds.numbered ? learnt - rounds.numbered : 0;
    return more < rounds.unnumbered ? more : rounds.unnumbered;
}

/* What the spout needs for a request to learn. It gives the same result if it is sent again after a crash. */
struct learning {
    size_t learnt;       /* how many answers the present model has learnt from */
    uint64_t taken_back; /* the first round to take back, or 0 to learn from the new answers */
};
