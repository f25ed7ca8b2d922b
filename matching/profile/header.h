/* What a column's header suggests, by the roles' phrases and those in words/headers.txt. */
#pragma once

#include "matching/profile/profile.h"

struct hint {
    const struct role *role;     /* NULL if the header suggests none */
    enum entity entity;          /* for the role `name`: whose name, or ENTITY_UNKNOWN for a bare "name" */
    enum column_subject subject; /* as a word such as "mother" or "order" says; SUBJECT_ENTITY without one */
    uint32_t qualifier;          /* the same for all the headers that have that word, or else 0 */
    bool is_bare; /* the header has no word that could say whose column it is, but the entity's */
};

/* Fills in a hint for each of the profile's columns. */
void headers_read(const struct profile *profile, const struct words *words, struct hint *hints);
