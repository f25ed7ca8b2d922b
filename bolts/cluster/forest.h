/* The clusters: a union-find forest, in which each cluster also keeps a ring of its members. */
#pragma once

#include <stdbool.h>

#include "common/tuples/ages.h"

struct node {
    uint32_t parent;
    uint32_t next_member;
    uint32_t size, oldest; /* of the cluster, at its root */
};

/* They are kept apart from the nodes, since a byte for each record stays in the processor's cache. */
struct record_flags {
    bool is_deleted : 1;
    bool has_forced_link : 1; /* see support.c */
    bool has_tallies : 1;     /* see support.c */
    bool is_pointed_at : 1;   /* see changes.h */
    bool is_marked : 1;       /* these two are for any function to use, and it must clear them again */
    bool is_sought : 1;
};

struct forest {
    ARRAY(struct node) nodes; /* by record */
    ARRAY(struct record_flags) flags;
    struct ages ages;
};

/* Adds records, each a cluster of its own, until there are `count`. */
void forest_grow(struct forest *forest, size_t count);
void forest_free(struct forest *forest);
/* Takes different roots, and returns the root of the union, which is that of the larger cluster, or `a`. */
uint32_t forest_join(struct forest *forest, uint32_t a, uint32_t b);
/* Makes the record a cluster of its own. Do so with all the members of its cluster before any other use. */
void forest_isolate(struct forest *forest, uint32_t record);

static inline uint32_t forest_count(const struct forest *forest)
{
    return (uint32_t)forest->nodes.count;
}

static inline struct record_flags *forest_flags(const struct forest *forest, uint32_t record)
{
    return &forest->flags.items[record];
}

static inline uint32_t forest_root(struct forest *forest, uint32_t record)
{
    struct node *nodes = forest->nodes.items;
    while (nodes[record].parent != record)
        record = nodes[record].parent = nodes[nodes[record].parent].parent;
    return record;
}

/* The oldest record of the record's cluster, which names the cluster unless there are stable ids. */
static inline uint32_t forest_oldest(struct forest *forest, uint32_t record)
{
    return forest->nodes.items[forest_root(forest, record)].oldest;
}

/* These two take roots. */
static inline uint32_t forest_size(const struct forest *forest, uint32_t root)
{
    return forest->nodes.items[root].size;
}

static inline uint32_t forest_smaller(const struct forest *forest, uint32_t a, uint32_t b)
{
    return forest_size(forest, a) <= forest_size(forest, b) ? a : b;
}

/* The member after `member` in the ring that began with `first`, or FOREST_END after the last. */
#define FOREST_END UINT32_MAX
static inline uint32_t forest_next_member(const struct forest *forest, uint32_t first, uint32_t member)
{
    uint32_t next = forest->nodes.items[member].next_member;
    return next == first ? FOREST_END : next;
}

/* Walks the members of the record's cluster, from the record itself. */
#define FOREST_EACH(member, forest, record)                                                                  \
    for (uint32_t member = (record); (member) != FOREST_END;                                                 \
         (member) = forest_next_member(forest, record, member))
