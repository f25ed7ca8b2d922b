/* What a file's columns hold, and what its rows are.
 *
 * The matcher's columns are the schema's evidence, numbered from 0. Each has a role, which says how its
 * values are read and compared. The entity says which other things a record can be mistaken for. */
#pragma once

#include "common/tuples/schema.h"
#include "matching/values/cell.h"

enum role {
    ROLE_NONE, /* row keys, timestamps, statuses, notes */
    ROLE_GIVEN_NAME,
    ROLE_MIDDLE_NAME,
    ROLE_FAMILY_NAME,
    ROLE_FULL_NAME,
    ROLE_HONORIFIC,
    ROLE_SUFFIX,
    ROLE_BIRTH_DATE,
    ROLE_BIRTH_YEAR,
    ROLE_BIRTH_MONTH,
    ROLE_BIRTH_DAY,
    ROLE_AGE,
    ROLE_SEX,
    ROLE_ID_NUMBER,
    ROLE_EMAIL,
    ROLE_PHONE,
    ROLE_ADDRESS,
    ROLE_HOUSE_NUMBER,
    ROLE_UNIT,
    ROLE_CITY,
    ROLE_REGION,
    ROLE_POSTCODE,
    ROLE_LATITUDE,
    ROLE_LONGITUDE,
    ROLE_NAME, /* of an organisation or a thing */
    ROLE_MODEL,
    ROLE_LONG_TEXT,
    ROLE_MIXED, /* one of several columns among which the values change places from row to row */
    ROLE_CATEGORY,
    ROLE_NUMBER,
    /* These four say how to compare a value, and nothing of what it means. They are the `kinds`. */
    ROLE_TEXT,
    ROLE_CODE,
    ROLE_DATE,
    ROLE_EXACT,
    ROLE_COUNT,
};

enum entity {
    ENTITY_UNKNOWN,
    ENTITY_PERSON,
    ENTITY_HOUSEHOLD,
    ENTITY_ORGANISATION,
    ENTITY_ADDRESS,
    ENTITY_THING,
};

/* Both end with NULL. ENTITY_UNKNOWN is called "auto". */
extern const char *const role_names[ROLE_COUNT + 1];
extern const char *const entity_names[];

/* Accepts the roles from `first` on: ROLE_NONE for all, or ROLE_TEXT for the kinds. */
int role_parse(const char *name, enum role first, enum role *role, struct error *error);

static inline bool role_is_of_a_name(enum role role)
{
    return role >= ROLE_GIVEN_NAME && role <= ROLE_SUFFIX;
}

static inline bool role_is_of_an_address(enum role role)
{
    return role >= ROLE_ADDRESS && role <= ROLE_LONGITUDE;
}

#define MOST_SCALE 10

struct column {
    enum role role;
    bool settled;     /* the role stays: the user gave it, or it was inferred from plenty of values */
    bool month_first; /* 03/04/1980 is in March */
    uint32_t
        joins; /* the column that it stands in for, as one file's `Street` does for another's; or itself */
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
uint32_t profile_find_role(const struct profile *profile, enum role role);

static inline bool profile_has(const struct profile *profile, enum role role)
{
    return profile_find_role(profile, role) < profile->column_count;
}

uint32_t filler_hash(struct cell folded);
void column_add_filler(struct column *column, uint32_t hash);
bool column_has_filler(const struct column *column, struct cell folded);

/* Changes whenever the same row would be read differently. */
uint64_t profile_digest(const struct profile *profile);
