/* Rows without ids go by their numbers, which mean nothing once their file has been edited. All of such a
 * file is then added as new records. That is right for another day's rows under the same name, and doubles
 * the records after a correction. The rows' content tells the two apart. */
#pragma once

#include "redis/state.h"
#include "spout/source.h"

/* `earlier_input` is the state's number for what the file held before. Fails if most of the file's rows
 * repeat records of that input, or most of those records are repeated. It reads the file with a reader of its
 * own. */
int edited_file_refuse(const struct input *input, uint32_t earlier_input, const struct state *state,
                       struct store *store, struct error *error);
