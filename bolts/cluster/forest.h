/* The clusters, and the links that they rest on. Clusters are a union-find forest, and each keeps a ring of
 * its members. Every link is kept, also one that joined nothing: later ones may add to it. */
#pragma once

#include <stdbool.h>

#include "common/containers/array.h"

struct node {
    uint32_t parent;
    uint32_t next_member;
    uint32_t size, oldest; /* of the cluster, at its root */
    uint32_t last_link;    /* its place in `links` plus one, or 0 */
    bool deleted;
};

struct link {
    uint32_t other;
    uint32_t previous; /* the same record's link before this one, as last_link */
};

struct forest {
    ARRAY(struct node) nodes; /* by record */
    ARRAY(struct link) links; /* each twice, once from each end */
};

void forest_free(struct forest *forest);
/* Adds records, each a cluster of its own, until there are `count`. */
void forest_grow(struct forest *forest, size_t count);
void forest_link(struct forest *forest, uint32_t a, uint32_t b);

uint32_t forest_root(struct forest *forest, uint32_t record);
/* These two take different roots. Returns the root of the union. */
uint32_t forest_join(struct forest *forest, uint32_t a, uint32_t b);
size_t forest_links_between(struct forest *forest, uint32_t a, uint32_t b);

/* Takes the record out, and regroups the rest of its cluster by the links among them. Replaces `members`
 * with those, ascending. */
void forest_delete(struct forest *forest, uint32_t record, u32_array *members);

/* The oldest record of the record's cluster, which gives the cluster its id. */
static inline uint32_t forest_oldest(struct forest *forest, uint32_t record)
{
    return forest->nodes.items[forest_root(forest, record)].oldest;
}
