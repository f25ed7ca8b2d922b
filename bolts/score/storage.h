/* What the score bolt stores, and what it loads before the first record: the model and the kept pairs. */
#pragma once

#include "bolts/score/state.h"

/* Loads the given model or the stored one, the user's word lists, the kept pairs and the decisions. */
int score_restore(struct bolt *bolt, struct error *error);

/* At the end of a batch: adds the writes that are due, and lets go of the rows that Redis has by now. */
int score_store(struct bolt *bolt, struct batch *output, struct error *error);
