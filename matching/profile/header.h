/* What a column's header suggests, by the roles' phrases and those in words/headers.txt. */
#pragma once

#include "matching/profile/profile.h"

struct hint {
    const struct role *role;     /* NULL if the header suggests none */
    enum entity entity;          /* for the role `name`: whose name, or ENTITY_UNKNOWN for a bare "name" */
    enum column_subject subject; /* as a word such as "mother" or "order" says; SUBJECT_ENTITY without one */
    uint32_t qualifier;          /* the same for all the headers that have that word, or else 0 */
    uint32_t stray_word;         /* a hash of its first word that no phrase has, or 0 */
    bool is_former;              /* it has a word such as "previous" */
    bool is_bare; /* the header has no word that could say whose column it is, but the entity's */
};

/* The same for the headers that may describe one subject, as "driver" and "driver_phone" do; or else 0. */
static inline uint32_t hint_family(const struct hint *hint)
{
    return hint->qualifier ? hint->qualifier : hint->stray_word;
}

/* Whether the column's header is of one family with some others, and a header without it promises a
 * name. */
bool hints_are_a_family(const struct hint *hints, uint32_t count, uint32_t column);

/* Fills in a hint for each of the profile's columns. */
void headers_read(const struct profile *profile, const struct words *words, struct hint *hints);
