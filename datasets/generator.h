/* Febrl-style test data with its truth: rec-N-org and every rec-N-dup-K are one person. A record is a
 * function of the settings and its line's number, so the output is the same on every machine, and memory
 * does not grow with it. */
#pragma once

#include "datasets/settings.h"

/* Writes the header and every record to `settings->out`, or to standard output. */
int generator_write(const struct generator_settings *settings, struct error *error);

/* For a caller that wants the lines one at a time, in any order. NULL on failure. */
struct generator *generator_new(const struct generator_settings *settings, struct error *error);
void generator_free(struct generator *generator);

/* Appends a line with its line feed. `number` is below originals + duplicates. */
void generator_append_record(struct generator *generator, uint32_t number, struct buffer *out);
