/* Finds the id column of inputs for which none was named, such as the ContactId of an export. */
#pragma once

#include "spout/source.h"

/* The column's name, for the caller to free; or NULL. Only the inputs of `source` count.
 *
 * Beyond the usual names it takes a column only if every row of every input has a value of its own there, and
 * no setting names it: a column that the user has given a role is not meant for the id. */
char *id_guess(const struct spout_settings *source, const struct input *inputs, size_t count);
