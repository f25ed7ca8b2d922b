/* The samples that a training learns from. */
#pragma once

#include "matching/matcher/state.h"

/* Appends some live records, spread over all of them, to infer the columns' roles from. */
int sampling_pick_rows(const struct matcher *matcher, struct raw_values *rows, struct error *error);

/* Learns the weights of a model that has just been reset, from some of the kept pairs. */
void sampling_learn(struct matcher *matcher);
