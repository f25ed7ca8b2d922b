/* Rows without ids go by their numbers, which mean nothing once their file has been edited. All of such a
 * file is then added as new records. That is right for another day's rows under the same name, and doubles
 * the records after a correction. The rows' content tells the two apart. */
#pragma once

#include "redis/state.h"
#include "spout/source.h"

#define NO_EARLIER_INPUT UINT32_MAX

/* `namesake` is the state's number for what came under the input's name before. It fails if most of the
 * input's rows repeat records of that one, or most of those records are repeated. A pipe may hold any file,
 * so it also fails for another input of which both are true. It reads with a reader of its own, and of a pipe
 * only what has come. */
int edited_file_refuse(const struct input *input, uint32_t namesake, const struct state *state,
                       struct store *store, struct error *error);
