/* What a file's columns hold, and what its rows are.
 *
 * The matcher's columns are the schema's evidence, numbered from 0. Each has a role, which says how its
 * values are read and compared. The entity says which other things a record can be mistaken for. */
#pragma once

#include "common/tuples/schema.h"
#include "matching/facts/role.h"

#define MOST_SCALE 10

struct column {
    const struct role *role;
    bool settled;     /* the role stays: the user gave it, or it was inferred from plenty of values */
    bool month_first; /* 03/04/1980 is in March */
    /* The column that it stands in for, as one file's `Street` does for another's; or itself. */
    uint32_t joins;
    u32_array fillers; /* hashes of the values that were found to mean nothing here, ascending */
    int scale;         /* the user's factor on its weights, in hundredths */
    bool decisive;     /* the user's word that records equal in it are one entity */
};

struct profile {
    const struct schema *schema;
    enum entity entity;
    bool entity_settled;
    uint32_t column_count;
    struct column *columns;
};

/* Every column starts as unsettled text. */
void profile_open(struct profile *profile, const struct schema *schema);
void profile_close(struct profile *profile);

static inline const char *profile_column_name(const struct profile *profile, uint32_t column)
{
    return profile->schema->names.items[profile->schema->evidence.items[column]];
}

/* A usage error if no compared column has this name. */
int profile_find_column(const struct profile *profile, const char *name, uint32_t *column,
                        struct error *error);

/* The first column with the role, or `column_count`. */
uint32_t profile_find_role(const struct profile *profile, const struct role *role);

static inline bool profile_has(const struct profile *profile, const struct role *role)
{
    return profile_find_role(profile, role) < profile->column_count;
}

/* Stored models hold these hashes, so the function never changes. It is blind to spaces. */
uint32_t filler_hash(struct cell folded);
void column_add_filler(struct column *column, uint32_t hash);
bool column_has_filler(const struct column *column, struct cell folded);

/* Changes whenever the same row would be read differently. */
uint64_t profile_digest(const struct profile *profile);
