/* Reads a row's values into a cell for each fact, by the columns' roles. Fillers count as missing. */
#pragma once

#include "matching/facts.h"
#include "matching/values/name.h"

struct reading {
    const struct profile *profile;
    const struct facts *facts;
    const struct words *words;
    struct buffer *texts; /* for each fact */
    uint32_t fact_count;
    struct name name;
    struct buffer folded, unused, scratch[2];
};

/* The three must outlive it, and not change. */
void reading_open(struct reading *reading, const struct profile *profile, const struct facts *facts,
                  const struct words *words);
void reading_close(struct reading *reading);

/* `values` has one for each column, and `cells` gets one for each fact. They live until the next call. */
void reading_read(struct reading *reading, const char *const *values, struct cell *cells);

/* Whether a value that is not empty counts as missing in this column. */
bool reading_is_filler(struct reading *reading, uint32_t column, const char *value);

/* A value's cell where nothing is known of its column: blind to case, accents, punctuation and the spelling
 * of a date. It replaces the content of `out`. */
struct cell reading_plain(struct buffer *out, const char *value, bool month_first);
