/* Works out a file's facts from its profile. */
#pragma once

#include "matching/facts/facts.h"
#include "matching/profile/profile.h"

void facts_open(struct facts *facts, const struct profile *profile);
void facts_close(struct facts *facts);

/* Whether the values of two different columns are compared with each other, wholly or in part. */
bool facts_compare_columns(const struct facts *facts, const struct profile *profile, uint32_t a, uint32_t b);
