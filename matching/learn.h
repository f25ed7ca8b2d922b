/* Learns a model's weights without labels, by expectation maximisation (Winkler, "Using the EM Algorithm for
 * Weight Computation in the Fellegi-Sunter Model of Record Linkage").
 *
 * Each round weighs the sampled pairs with the model so far, and counts the levels again: u from pairs drawn
 * at random, each by its chance of being strangers, and m from the candidates, each by its chance of being
 * duplicates. Both start from common sense, which a few pairs barely move. */
#pragma once

#include "common/tuples/pair.h"
#include "matching/model.h"

/* `candidates` are all those of the records from `first` to the roster's last. `model` is freshly opened,
 * with its kinds set. */
void model_learn(struct model *model, const struct roster *roster, const match_array *candidates,
                 uint32_t first);
