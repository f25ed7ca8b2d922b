/* Compares some pairs of rows roughly, column by column, before there is any model. */
#pragma once

#include "common/tuples/pair.h"
#include "matching/profile/profile.h"
#include "matching/records/raw_values.h"
#include "matching/words.h"

enum outcome {
    OUTCOME_MISSING,
    OUTCOME_DIFFERS,
    OUTCOME_AGREES,
    OUTCOME_COUNT,
};

/* The rows that a profile is inferred from. Each column is read by the role that it has so far. */
struct sampled_rows {
    const struct profile *profile;
    const struct raw_values *rows;
    const struct words *words;
};

/* `pairs` are the pair_keys of live rows. Returns an enum outcome for each column of each, in turn; free it.
 */
uint8_t *gists_compare(struct sampled_rows sample, const u64_array *pairs);

/* Whether most rows have some word of the one column in the other too, as a full name has the surname. */
bool gists_overlap(struct sampled_rows sample, uint32_t column, uint32_t other);
