/* What a role is: a descriptor that says how to recognise a column, and how to read its values into facts.
 * Each is in one of the files in types/, beside its facts, and has a line in catalogue.h. */
#pragma once

#include "matching/facts/fact_type.h"
#include "matching/words.h"

#define ROLE_MOST_WRITES 7

/* One value on its way into the facts. It is not empty, and is no filler. */
struct role_input {
    const char *text;   /* as it was written */
    struct cell folded; /* its cell */
    bool month_first;   /* in this column, 03/04/1980 is in March */
    enum entity entity;
    const struct words *words;
    struct buffer *own;                     /* the text of the role's `fact` */
    struct buffer *texts[ROLE_MOST_WRITES]; /* those of its `writes` */
    struct buffer *scratch;                 /* two of them */
};

/* One value of a column that has no role yet. */
struct sampled_value {
    const char *text;
    struct cell cell;
    uint32_t digits, shapes; /* how many digits it has; a bit for each enum shape */
    const struct words *words;
};

enum role_trait {
    ROLE_OF_NAME = 1 << 0,        /* a part of a person's name */
    ROLE_OF_ADDRESS = 1 << 1,     /* a part of an address */
    ROLE_PLAIN = 1 << 2,          /* it says how to compare a value, and nothing of what it means */
    ROLE_HAS_DATES = 1 << 3,      /* so the order of day and month matters */
    ROLE_SHARED_BY_MANY = 1 << 4, /* it cannot tell one entity from another */
    ROLE_SHARED_BY_FEW = 1 << 5,  /* so a value that very many rows have is a filler */
    ROLE_MAY_BE_RARE = 1 << 6,    /* the same, in a column whose other values are all rare */
    ROLE_IDENTIFIES = 1 << 7,     /* a value that it cannot read is worthless in a merged record too */
    ROLE_UNMISTAKABLE = 1 << 8,   /* its values overrule a header */
    ROLE_STANDS_IN = 1 << 9,      /* two such columns that are never filled together are one fact */
    ROLE_IS_TEXT = 1 << 10,       /* it has words that describe a thing */
    ROLE_NOT_IN_WHOLE = 1 << 11,  /* its values stay out of a thing's whole text */
    ROLE_NAMES = 1 << 12,         /* it is the entity's name, or a telling part of it */
    ROLE_OFTEN_OF_ROW = 1 << 13,  /* even under a plain header, it may only say where the row came from */
    ROLE_IN_DEGREES = 1 << 14,    /* it is a coordinate, so close values are alike whatever their digits */
};

struct column_stats;

struct role {
    const char *name;
    unsigned traits; /* of enum role_trait */

    /* Phrases that suggest it in a header, as words/headers.txt describes them. */
    const char *headers;
    /* Whether one value is of its kind. The statistics of a column give the share of those that are. */
    bool (*looks_like)(const struct sampled_value *value);
    /* Whether a column's values leave a header's suggestion standing. NULL accepts any. */
    bool (*fits)(const struct column_stats *column);
    /* Whether the values alone show the role. Of several roles that say so, the most specific wins: 1 for a
     * role that takes anything, up to 100 for one that nothing else can be mistaken for. */
    bool (*recognises)(const struct column_stats *column);
    int specificity;

    const struct fact_type *fact;                     /* that the column is mainly about, or NULL */
    const struct fact_type *parts[ROLE_MOST_WRITES];  /* the others that a record has because of it */
    const struct fact_type *writes[ROLE_MOST_WRITES]; /* the others that `read` may write to */
    const struct role *part_of; /* the role of one cell that holds this and more, or NULL */
    int read_order;             /* the lower are read first, so that the higher can fill the gaps */
    void (*read)(const struct role_input *input);
};
