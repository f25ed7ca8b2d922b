/* What a column's header suggests, by the roles' phrases and those in words/headers.txt. */
#pragma once

#include "matching/profile/profile.h"

struct hint {
    const struct role *role; /* NULL if the header suggests none */
    enum entity entity;      /* for the role `name`: whose name, or ENTITY_UNKNOWN for a bare "name" */
};

/* Fills in a hint for each of the profile's columns. */
void headers_read(const struct profile *profile, const struct words *words, struct hint *hints);
