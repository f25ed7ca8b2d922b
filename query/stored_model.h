/* The model of a stored state. */
#pragma once

#include "matching/model/model.h"
#include "matching/profile/overrides.h"
#include "redis/state.h"

/* Fills in a freshly opened model, if the state has one. `overrides` may be NULL. */
int stored_model_find(struct store *store, const struct overrides *overrides, struct model *model,
                      bool *is_there, struct error *error);

/* The same, but a state with no model is an error. */
int stored_model_read(struct store *store, const struct state *state, struct model *model,
                      struct error *error);

/* That error. */
int stored_model_refuse_missing(const struct state *state, struct error *error);

/* The score bolt's threshold, or NAN if the topology has none. */
double stored_threshold(const struct state *state);

/* Logs that the model was read in an older format, if it was. */
void stored_model_tell_conversion(const struct model *model);
