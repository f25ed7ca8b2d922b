/* What the score bolt says: matches, or for a shard before the last, notes to the next. */
#pragma once

#include "bolts/score/state.h"

void score_say(const struct bolt *bolt, const struct match *match, struct batch *output);

/* The same for a verdict of its own, which it counts. It may ship a piece. */
int score_announce(const struct bolt *bolt, const struct match *match, struct batch *output,
                   struct error *error);

/* Passes on the waiting notes up to a position, and at it. */
int score_pass_notes(const struct bolt *bolt, uint32_t position, struct batch *output, struct error *error);
