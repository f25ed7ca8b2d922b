/* The rivals: what two alike records can be, other than one entity. How often each has the entity's own value
 * of a fact is in that fact's descriptor. Each must have some fact that it hardly ever shares, or it could
 * explain every duplicate as well. */
#pragma once

#include "matching/facts/facts.h"

struct rival_type {
    const char *name;
    bool (*applies)(const struct facts *facts); /* whether pairs with these facts are weighed against it */
    const struct fact_type *needs;              /* if set, only pairs that both have such a fact are */
    double pairs;                               /* how many it usually has for each matching pair */
    double elsewhere;                           /* the share of them that have two addresses */
    double most_per_entity;                     /* how many of its pairs there can be, or 0 for any number */
    /* How often it has the entity's own value: of a companion's fact, and of a fact whose type does not say.
     */
    struct prior companions, otherwise; /* the second is SHARED_MAYBE unless it is set */
    bool are_siblings;                  /* see `sibling` in struct level */
    bool differs_in_name;               /* see FACT_TELLS_SIBLINGS */
    bool looks_alike;                   /* see FACT_TELLS_LOOK_ALIKES */
};

extern const struct rival_type rival_types[RIVAL_COUNT];

/* How often two records of one entity have two addresses. */
struct prior rivals_prior_of_moving(enum entity entity);
