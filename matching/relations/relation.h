/* How two clusters that are not one entity stand to each other. */
#pragma once

#include "common/containers/array.h"

enum relation_kind {
    RELATION_POSSIBLE_MATCH,
    RELATION_HOUSEHOLD,
    RELATION_SAME_ADDRESS,
    RELATION_KIND_COUNT,
};

struct relation {
    uint32_t a, b; /* the clusters' oldest records; `a` has the lower number */
    enum relation_kind kind;
    double score;
};

typedef ARRAY(struct relation) relation_array;

static inline const char *relation_name(enum relation_kind kind)
{
    static const char *const names[RELATION_KIND_COUNT] = {"possible_match", "household", "same_address"};
    return names[kind];
}

/* Takes the clusters in either order. */
static inline void relations_add(relation_array *relations, uint32_t a, uint32_t b, enum relation_kind kind,
                                 double score)
{
    array_push(relations, {a < b ? a : b, a < b ? b : a, kind, score});
}
