/* Learns a model's weights without labels, by expectation maximisation (Winkler, "Using the EM Algorithm for
 * Weight Computation in the Fellegi-Sunter Model of Record Linkage").
 *
 * Each round weighs the sampled pairs with the model so far, which gives each pair's chance of being one
 * entity, each of the rivals, or strangers. Then it counts the levels again by those chances: u from pairs
 * drawn at random, and the rest from the candidates. estimates.h turns the counts into weights. The rounds
 * stop when the candidates' likelihood has settled. */
#pragma once

#include "matching/model/estimates.h"

/* The model has just been reset. */
void model_learn(struct model *model, const struct evidence *evidence);
