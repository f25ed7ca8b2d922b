/* Changing to a new model. Every shard does so at the same record, and their revisions become one. */
#pragma once

#include "bolts/score/state.h"

/* For the first shard: learns one. */
int score_train(struct bolt *bolt, struct batch *output, struct error *error);

/* For the others: takes the one that the first has learnt. */
int score_adopt_model(struct bolt *bolt, const char *json, bool amends, struct batch *output,
                      struct error *error);
