/* A profile is one kind of file: its columns, its vocabularies, and how a person is made up.
 *
 * C leaves the order of a call's arguments, and of an operator's operands, to the compiler. So that a seed
 * gives the same output everywhere, no expression here or in a profile draws two random numbers. */
#pragma once

#include "datasets/change.h"
#include "datasets/line_order.h"
#include "datasets/vocabulary.h"

#define PROFILE_MOST_COLUMNS 16
#define PROFILE_MOST_VOCABULARIES 9
/* Each person has a CPF of their own: any nine digits but the ten runs of one digit. */
#define PROFILE_MOST_PEOPLE 999999990

/* What a column holds, which decides the kinds of change that a duplicate can get in it. */
enum content {
    CONTENT_NAME,      /* a name on its own, or a place */
    CONTENT_FULL_NAME, /* loses words too */
    CONTENT_EXTRA,     /* often left out */
    CONTENT_NUMBER,
    CONTENT_CODE, /* digits that keep their length */
    CONTENT_KEY,  /* the same, and never lost or replaced */
    CONTENT_COUNT,
};

struct column {
    const char *name;
    enum content content;
    uint32_t change_weight;   /* how often it is changed, against the other columns */
    uint32_t missing_percent; /* of the originals */
    const char *swaps_with;   /* a column's name, or NULL */
};

/* One record in the making. */
struct draft {
    struct identity identity;
    uint32_t first_sibling; /* a person, the same for all the children of one mother */
    struct buffer cells[PROFILE_MOST_COLUMNS];
    const struct vocabulary *vocabularies;
    uint64_t cpf_key;
    struct random person; /* gives the same numbers for each record of a person */
    struct random record; /* this record's own */
};

struct profile {
    const struct column *columns;
    size_t column_count;
    const struct recipe *recipes;
    size_t recipe_count;
    const struct rule *grammar;
    const struct spelling *spellings;
    /* Fills the empty cells with the person's true values. */
    void (*describe)(struct draft *draft);
    /* After the changes, applies the habits of whoever typed the record. May be NULL. */
    void (*restyle)(struct draft *draft);
};

/* The last column of febrl_profile is the optional cpf. */
extern const struct profile febrl_profile, brazil_profile, contacts_profile;

static inline bool chance(struct random *random, uint32_t percent)
{
    return random_below(random, 100) < percent;
}

/* These append to a column's cell. */
void draft_add_value(struct draft *draft, size_t column, size_t vocabulary);
/* `count` is at most 16. */
void draft_add_random_digits(struct draft *draft, size_t column, uint32_t count);
/* `day` counts from 1 January 1900. `layout` has Y, M and D where their digits go: "DD/MM/YYYY". */
void draft_add_date(struct draft *draft, size_t column, uint32_t day, const char *layout);
/* The person's own valid CPF, in one of the ways that people write it, or at times nothing. */
void draft_add_cpf(struct draft *draft, size_t column);
