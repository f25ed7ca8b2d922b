/* The records of the batch in hand, which wait for their candidates. */
#pragma once

#include "bolts/score/state.h"

/* Takes those that come with a batch's first piece. */
void score_receive_records(struct bolt *bolt, const struct batch *input);

/* Deals with those before `end`, as their batch asks: judges, remembers or looks them up. It passes on the
 * waiting notes between them, and trains wherever that is due. */
int score_take_records_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error);
