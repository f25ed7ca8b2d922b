/* The clusters: a union-find forest, in which each cluster also keeps a ring of its members. */
#pragma once

#include <stdbool.h>

#include "common/tuples/ages.h"

struct node {
    uint32_t parent;
    uint32_t next_member;
    uint32_t size, oldest; /* of the cluster, at its root */
    uint32_t input;
    bool deleted;
};

struct forest {
    ARRAY(struct node) nodes; /* by record */
    struct ages ages;
};

/* Adds records, each a cluster of its own, until there are `count`. */
void forest_grow(struct forest *forest, size_t count);
uint32_t forest_root(struct forest *forest, uint32_t record);
/* Takes different roots, and returns the root of the union. */
uint32_t forest_join(struct forest *forest, uint32_t a, uint32_t b);
/* Makes the record a cluster of its own. Do so with all the members of its cluster before any other use. */
void forest_isolate(struct forest *forest, uint32_t record);
/* Appends the members of the record's cluster. */
void forest_list_members(const struct forest *forest, uint32_t record, u32_array *members);

/* The oldest record of the record's cluster, which gives the cluster its id. */
static inline uint32_t forest_oldest(struct forest *forest, uint32_t record)
{
    return forest->nodes.items[forest_root(forest, record)].oldest;
}
