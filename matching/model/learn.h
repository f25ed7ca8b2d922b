/* Learns a model's weights without labels, by expectation maximisation (Winkler, "Using the EM Algorithm for
 * Weight Computation in the Fellegi-Sunter Model of Record Linkage").
 *
 * Each round weighs the sampled pairs with the model so far, which gives each pair's chance of being one
 * entity, each of the rivals, or strangers. Then it counts the levels again by those chances: u from pairs
 * drawn at random, and the rest from the candidates. All start from the beliefs, and stay within their
 * bounds. */
#pragma once

#include "matching/model/sample.h"

struct lesson {
    const struct records *records;
    struct sample candidates;
    double candidates_per_sampled; /* how many of all the candidates each one in the sample stands for */
    double pair_share;    /* of all the pairs of records, those that may match: less than 1 when linking */
    bool one_to_one;      /* a record's candidates then compete for it */
    double two_inputs[2]; /* how many records the two largest inputs have */
};

/* The model has just been reset. */
void model_learn(struct model *model, const struct lesson *lesson);
