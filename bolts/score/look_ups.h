/* The score bolt's answers to a BATCH_QUERY. */
#pragma once

#include "bolts/score/state.h"

/* Emits the candidates, and their reasons, of the batch's records before `end` that have not had theirs. */
int score_look_up_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error);
