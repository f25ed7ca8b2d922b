/* Reads a row's values into a cell for each fact, by the columns' roles. Fillers count as missing. */
#pragma once

#include "matching/facts/facts.h"
#include "matching/profile/profile.h"

struct normalizer {
    const struct profile *profile;
    const struct facts *facts;
    uint32_t text_count;
    struct buffer *texts;      /* for each fact, and then those that are thrown away */
    struct role_input *inputs; /* for each column */
    u32_array order;           /* in which the columns are read */
    struct cell *cells;        /* for each fact, from the last row */
    struct buffer folded, scratch[2];
};

/* The three must outlive it, and not change. It must not move. */
void normalizer_open(struct normalizer *normalizer, const struct profile *profile, const struct facts *facts,
                     const struct words *words);
void normalizer_close(struct normalizer *normalizer);

/* `values` has one for each column. Returns a cell for each fact, which lives until the next call. */
const struct cell *normalizer_read(struct normalizer *normalizer, const char *const *values);

/* The same for a row that has a value in one column alone. */
const struct cell *normalizer_read_value(struct normalizer *normalizer, uint32_t column, const char *value);

/* Whether a value that is not empty counts as missing in this column. */
bool normalizer_is_filler(struct normalizer *normalizer, uint32_t column, const char *value);
