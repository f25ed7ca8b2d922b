/* A job that has fed a state without --source, and is then given one, would store all its rows again under
 * other ids. */
#pragma once

#include "redis/state.h"
#include "spout/source.h"

/* Fails if a bound input is of a new source, and most of its rows are stored without a source: with the same
 * id, and the same in all their evidence. */
int renamed_source_refuse(const struct input *inputs, size_t count, const struct state *state,
                          struct store *store, struct error *error);
