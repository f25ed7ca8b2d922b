/* A database's change to a row may leave out a large value that it does not touch. The stored record supplies
 * it, or after a change of key, the one that is carried: see carried.h. */
#pragma once

#include "spout/intake.h"

/* Call it for each row before the intake takes it. If the row leaves cells unchanged, `*row` is pointed at
 * `whole`, a copy that has them and shares its text. READ_WAIT if the record that it needs has yet to be
 * committed. */
enum read_result unchanged_fill(struct intake *intake, struct store *store, const struct input *input,
                                const char *id_prefix, const struct row **row, struct row *whole,
                                struct error *error);

/* Call it once the intake has taken the row. What is carried outlasts its own deletion and tombstone, and no
 * other change. */
void unchanged_pass(struct intake *intake, const struct input *input, const char *id_prefix,
                    const struct row *row);
