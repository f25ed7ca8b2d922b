/* A change to a row may leave out a large value that it does not touch. The stored record supplies it. */
#pragma once

#include "redis/state.h"
#include "spout/source.h"

#define UNCHANGED_LATER 1

/* Makes `whole` a copy of `row`, with its unchanged cells taken from `record`. Returns UNCHANGED_LATER if
 * that record has yet to be committed. `whole` shares the row's text. */
int unchanged_fill(struct store *store, const struct schema *schema, uint32_t record,
                   const struct input *input, const struct row *row, struct row *whole, struct error *error);
