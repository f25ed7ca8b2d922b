/* Which clusters merge.
 *
 * Plain connected components let one wrong link join two large entities. So links are tried best first, and
 * two clusters merge only if a fair share of the pairs between them are links, and more of them than are
 * conflicts.
 *
 * People's decisions outrank all that. No link joins two records that are `different`, and two that are the
 * `same` join their whole clusters, or where that is forbidden, are joined before any link is tried. */
#pragma once

#include "bolts/cluster/cannot_link.h"
#include "bolts/cluster/forest.h"
#include "common/tuples/decision.h"

/* A cluster that has gone into an older one, or a piece that has come off one. Each goes by its oldest
 * record. */
struct change {
    enum {
        CHANGE_MERGED, /* `record` into `other` */
        CHANGE_SPLIT, /* `record` is a piece of the former cluster `other`; a split's pieces follow each other
                       */
        CHANGE_MEMBER, /* `record` is now in the piece `other` */
    } kind;
    uint32_t record, other;
};

struct grouping {
    double support;
    bool one_to_one;
    struct forest forest;
    struct cannot_link rules;
    /* A link is MATCH_RESTATED once it has been passed on, and MATCH_LINK until then. */
    struct graph graph;
    struct ledger decisions;
    uint32_t arrived; /* a decision waits until both its records are below this, as in a rebuild */
    ARRAY(struct change) changes; /* for the caller to empty */
    u32_array members;            /* of the clusters that were last regrouped, ascending */
};

void grouping_free(struct grouping *grouping);

static inline bool grouping_unites(struct grouping *grouping, const struct match *pair)
{
    return forest_root(&grouping->forest, pair->earlier) == forest_root(&grouping->forest, pair->later);
}

/* Tries the links from the edge `first` on, which are new. Returns false if, with one to one, a link was
 * refused that may be better than one that holds. */
bool grouping_extend(struct grouping *grouping, size_t first);

/* Both replace `members`: with the records near one, in whole clusters; or with all that have an edge or
 * company. */
void grouping_choose_around(struct grouping *grouping, uint32_t record);
void grouping_choose_all(struct grouping *grouping);
/* Replaces `members` with the whole clusters of these records. */
void grouping_choose_clusters(struct grouping *grouping, u32_array *records);
/* Groups the chosen records afresh. */
void grouping_regroup(struct grouping *grouping);

/* What is left of the records' clusters splits only where no link is left. With one to one, `unsettled` gets
 * those left, which may find other partners. */
void grouping_delete(struct grouping *grouping, const uint32_t *records, size_t count, u32_array *unsettled);
