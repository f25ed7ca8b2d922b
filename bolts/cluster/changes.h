/* How the clusters have changed, as the steps that are stored and announced. A cluster goes by its oldest
 * record here.
 *
 * In Redis a record points at an older record of its cluster: see redis/clusters.h. A record's flag
 * `is_pointed_at` is set if any may point at it. Without that, deleting it leaves the others' pointers right.
 */
#pragma once

#include "bolts/cluster/forest.h"

struct change {
    enum {
        CHANGE_MERGED, /* the cluster `record` has gone into `other` */
        CHANGE_SPLIT,  /* `record` is a piece of the former cluster `other`; a split's pieces come together */
        CHANGE_MEMBER, /* `record` is now in the piece `other` */
    } kind;
    uint32_t record, other;
};

typedef ARRAY(struct change) change_array;

void changes_add(change_array *changes, struct forest *forest, struct change change);

/* A record that has been grouped afresh, and the cluster that it was in before. */
struct former_member {
    uint32_t record, cluster;
};

typedef ARRAY(struct former_member) former_member_array;

/* Adds the steps that lead from the former clusters, which `members` holds whole, to the present ones:
 * splits, and then merges. With `names_all`, even a cluster that has not split gets a CHANGE_MEMBER for each
 * record. */
void changes_describe(change_array *changes, struct forest *forest, const former_member_array *members,
                      bool names_all);
