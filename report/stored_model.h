/* The model of a stored state. */
#pragma once

#include "matching/model/model.h"
#include "redis/state.h"

/* Fills in a freshly opened model, or says why the state has none. */
int stored_model_read(struct store *store, const struct state *state, struct model *model,
                      struct error *error);

/* The score bolt's threshold, or NAN if the topology has none. */
double stored_threshold(const struct state *state);
