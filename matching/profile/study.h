/* Looks at the rows, and infers what is not settled of the roles, the entity and the fillers. */
#pragma once

#include "matching/profile/profile.h"
#include "matching/rows.h"
#include "matching/words.h"

void study_rows(struct profile *profile, const struct rows *rows, const struct words *words);
