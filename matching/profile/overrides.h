/* What the user has said of the columns and the entity, in place of what would be inferred. */
#pragma once

#include "matching/profile/profile.h"

struct overrides {
    int entity;                                /* an enum entity */
    struct text_list roles, subjects, weights; /* columns and their values, in turn */
    struct text_list same_if_equal;
};

/* A usage error names the option and what is wrong with it. */
int overrides_apply(const struct overrides *overrides, struct profile *profile, struct error *error);
