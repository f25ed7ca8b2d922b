/* The stored model has short hashes of some values: of each filler that it has found, and of each large
 * entity's usual values. A filler too can be a person's own value, such as the e-mail address that a clerk
 * typed for everyone. Such a hash must go with the last record that holds the value; for a large entity, the
 * last of its own, since strangers' values would not account for the combination. A model that was given with
 * --model is the user's own file, and is left alone. */
#pragma once

#include "common/containers/array.h"
#include "redis/state.h"

/* Adds the write that takes from the model the hashes that no live record accounts for, if there are any.
 * `holders` starts empty, and keeps the numbers of records that held such a value. They are looked at first
 * the next time, so empty it when the records are numbered again. */
int hash_erasure_write(struct store *store, const struct schema *schema, u32_array *holders,
                       struct buffer *writes, struct error *error);
