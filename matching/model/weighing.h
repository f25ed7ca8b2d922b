/* Adds up a pair's weights, against each of the model's rivals. */
#pragma once

#include "matching/model/model.h"

/* Where the sum against each rival starts. */
struct priors {
    int against[RIVAL_SLOTS];
    int population;   /* log2 of the number of distinct records, which that against a stranger is less */
    unsigned applies; /* a bit for each of the model's rivals that needs no particular fact */
};

/* For a pair of a state's own records. */
struct priors priors_of_stored(const struct model *model, uint32_t population);

/* For a look-up. Someone who asks for a record expects it to be there, however few duplicates the state has,
 * so no prior is below that of one duplicate for each record and for each pair of rivals. */
struct priors priors_of_look_up(const struct model *model, uint32_t population);

struct weighing {
    int sums[RIVAL_SLOTS]; /* against each rival, or INT_MAX where it does not apply */
    enum rival closest;    /* the one with the least sum */
    int total;             /* that sum */
    bool has_moved;        /* then the address's facts weigh nothing, and `moved` counts in their place */
    int facts[MOST_FACTS]; /* against a stranger */
};

void model_weigh(const struct model *model, const struct priors *priors, const struct agreement *agreements,
                 struct weighing *weighing);

/* One fact's part in the sum against a rival. */
int weighing_part(const struct weighing *weighing, const struct model *model, enum rival rival, uint32_t fact,
                  const struct agreement *agreements);
