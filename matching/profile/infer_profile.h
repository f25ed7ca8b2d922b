/* Looks at some rows, and infers what is not settled of the roles, the entity and the fillers. */
#pragma once

#include "matching/profile/profile.h"
#include "matching/records/raw_values.h"

/* The rows stand for `all_rows`. */
void infer_profile(struct profile *profile, const struct raw_values *rows, uint32_t all_rows,
                   const struct words *words);
