/* What a column's header suggests, by the phrases in words/headers.txt. */
#pragma once

#include "matching/profile/profile.h"
#include "matching/words.h"

struct hint {
    enum role role;     /* ROLE_COUNT if the header suggests none */
    enum entity entity; /* for ROLE_NAME: whose name, or ENTITY_UNKNOWN for a bare "name" */
};

/* Fills in a hint for each of the profile's columns. */
void headers_read(const struct profile *profile, const struct words *words, struct hint *hints);
