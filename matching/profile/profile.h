/* What a file's columns hold, and what its rows are.
 *
 * The matcher's columns are the schema's evidence, numbered from 0. Each has a role, which says how its
 * values are read and compared. The entity says which other things a record can be mistaken for. */
#pragma once

#include "common/tuples/schema.h"
#include "matching/facts/role.h"

#define MOST_SCALE 10
#define MOST_JOINED_RULES 16

/* What a column describes. */
enum column_subject {
    SUBJECT_ENTITY,
    SUBJECT_COMPANION, /* something that lasts with the entity, and that others share: a mother, an employer
                        */
    SUBJECT_OCCASION,  /* something that comes with the row: an order, a visit, a clerk */
    SUBJECT_COUNT,
};

/* Why a column has its subject. */
enum grounds {
    GROUNDS_NONE,
    GROUNDS_HEADER,
    GROUNDS_FEW_VALUES,
    GROUNDS_AGREEMENT,
    GROUNDS_OTHER_NAME,
    GROUNDS_USER,
    GROUNDS_COUNT,
};

extern const char *const subject_names[SUBJECT_COUNT + 1], *const grounds_names[GROUNDS_COUNT + 1];

struct column {
    const struct role *role;
    enum column_subject subject;
    enum grounds grounds;
    bool is_doubted;  /* it may or may not be the entity's, and the values cannot tell */
    bool settled;     /* the role stays: the user gave it, or it was inferred from plenty of values */
    bool month_first; /* 03/04/1980 is in March */
    /* The column that it stands in for, as one file's `Street` does for another's; or itself. */
    uint32_t joins;
    u32_array fillers; /* hashes of the values that were found to mean nothing here, ascending */
    int scale;         /* the user's factor on its weights, in hundredths */
    bool decisive;     /* the user's word that records equal in it are one entity */
    /* A bit for each rule of same_if_equal that joins it with other columns. */
    uint32_t joined_rules;
};

struct profile {
    const struct schema *schema;
    enum entity entity;
    bool entity_settled;
    bool entity_is_given; /* by the user */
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

/* The role by which the column is read: its own if it is the entity's, a plain one if it is a companion's,
 * and none if it is the occasion's. */
const struct role *column_reading(const struct column *column);

/* A usage error lists the subjects. */
int column_subject_parse(const char *name, enum column_subject *subject, struct error *error);

/* The first column that is read with the role, or `column_count`. */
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
