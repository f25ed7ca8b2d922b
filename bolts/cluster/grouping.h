/* The clusters, the pairs that they rest on, and the rules for merging two of them.
 *
 * A link merges two clusters if no rule forbids that, and it has enough support: see support.h. A forced
 * link, or one between copies, needs no support. People's decisions outrank all that: no link joins two
 * records that are `different`, and regroup.h joins those that are the `same`.
 *
 * So every cluster is connected, by links and by decisions. deletion.h relies on that. */
#pragma once

#include "bolts/cluster/cannot_link.h"
#include "bolts/cluster/changes.h"
#include "bolts/cluster/support.h"
#include "common/tuples/decision.h"

/* A link, reduced to what sorting and trying it needs. */
struct ranked_link {
    uint64_t
        rank; /* lower is better: forced links, then those between copies, then the rest, each by score */
    uint32_t earlier, later;
};

/* All of a new record's links to one cluster. */
struct offer {
    struct ranked_link best; /* between the two clusters' oldest records */
    double sum;              /* of the scores */
};

struct grouping {
    struct forest forest;
    /* A link's kind is MATCH_LINK until it has been passed on, and MATCH_RESTATED from then on. */
    struct graph graph;
    struct support support;
    struct cannot_link rules;
    bool one_to_one;
    u32_array inputs; /* by record, with one to one */
    struct ledger decisions;
    /* The records below this have had their links. A decision waits until both its records have, since in a
     * rebuild the decisions are there first. */
    uint32_t arrived;
    change_array changes;       /* for the caller to empty */
    ARRAY(struct offer) offers; /* for grouping_extend */
};

/* The struct is zeroed, and must not move afterwards. The caller opens the `rules`. */
void grouping_open(struct grouping *grouping, double support, bool one_to_one);
void grouping_close(struct grouping *grouping);

/* Adds a record, which the forest may have already if it is being replayed. */
void grouping_add_record(struct grouping *grouping, const struct record *record, uint32_t input,
                         bool is_reference);

/* Tries the links from the edge `first` on, which are new: first those to the cluster that they are strongest
 * with. Returns false if, with one to one, a link was refused that may be better than one that holds. */
bool grouping_extend(struct grouping *grouping, size_t first);

struct ranked_link grouping_rank_link(const struct match *link);

/* These three take different roots. */
bool grouping_forbids(struct grouping *grouping, uint32_t a, uint32_t b);
bool grouping_may_merge(struct grouping *grouping, uint32_t a, uint32_t b, struct ranked_link link);
void grouping_join(struct grouping *grouping, uint32_t a, uint32_t b);
/* As forest_isolate. */
void grouping_isolate(struct grouping *grouping, uint32_t record);

static inline bool ranked_link_precedes(struct ranked_link a, struct ranked_link b)
{
    return a.rank != b.rank ? a.rank < b.rank : pair_key(a.earlier, a.later) < pair_key(b.earlier, b.later);
}

static inline bool grouping_unites(struct grouping *grouping, const struct match *pair)
{
    return forest_root(&grouping->forest, pair->earlier) == forest_root(&grouping->forest, pair->later);
}

/* Whether the decision has taken effect, and says that its two records are one entity. */
static inline bool grouping_is_tied_by(const struct grouping *grouping, const struct decision *decision)
{
    return decision->answer == ANSWER_SAME && decision->later < grouping->arrived;
}
