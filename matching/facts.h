/* The facts that records are compared by.
 *
 * A fact is one thing known of an entity, whichever columns tell it. A column of full names gives a given, a
 * middle and a family name; three columns may give one birth date; all the columns of phones give one set of
 * phones. So records compare well even where their columns differ. The facts follow from the profile alone.
 */
#pragma once

#include "common/tuples/record.h"
#include "matching/profile/profile.h"

enum fact_kind {
    /* A record has one of each of these at most. */
    FACT_GIVEN,
    FACT_MIDDLE,
    FACT_FAMILY,
    FACT_SUFFIX,
    FACT_BIRTH,
    FACT_SEX,
    FACT_EMAIL,
    FACT_PHONE,
    FACT_HOUSE,
    FACT_UNIT,
    FACT_POSTCODE,
    FACT_POINT,
    FACT_MODEL, /* the words with digits in a thing's name, and its model number */
    FACT_MIXED, /* all the columns with that role, as one bag of words */
    FACT_WHOLE, /* the same for all of a thing's columns */
    FACT_LEAD,  /* of a pair, not a record: whether the two are each other's best candidates */
    /* It has one of these for each such column. */
    FACT_AGE,
    FACT_ID,
    FACT_STREET,
    FACT_AREA,
    FACT_NAME,
    FACT_LONG_TEXT,
    FACT_CATEGORY,
    FACT_NUMBER,
    FACT_TEXT,
    FACT_CODE,
    FACT_DATE,
    FACT_EXACT,
    FACT_DECISIVE, /* a column of `same_if_equal`, as it is written */
    FACT_KIND_COUNT,
};

#define SINGLE_FACT_COUNT FACT_AGE
#define MOST_FACTS (2 * RECORD_MOST_FIELDS + SINGLE_FACT_COUNT)
#define NO_FACT UINT32_MAX

extern const char *const fact_kind_names[FACT_KIND_COUNT];

struct fact {
    enum fact_kind kind;
    char *name;        /* its columns, and which part of them it is: "dob", "name (given)", "fax+phone" */
    u32_array columns; /* ascending */
    bool is_part;      /* its columns tell other facts too */
    int scale;         /* the least of its columns' */
};

struct facts {
    enum entity entity;
    ARRAY(struct fact) list;
    uint32_t single[SINGLE_FACT_COUNT]; /* the place of each in the list, or NO_FACT */
    uint32_t *own, *decisive; /* for each column: its fact of those that follow FACT_LEAD, or NO_FACT */
};

void facts_open(struct facts *facts, const struct profile *profile);
void facts_close(struct facts *facts);

static inline uint32_t facts_count(const struct facts *facts)
{
    return (uint32_t)facts->list.count;
}

static inline enum fact_kind facts_kind(const struct facts *facts, uint32_t fact)
{
    return facts->list.items[fact].kind;
}

/* The first fact of the kind, or NO_FACT. */
uint32_t facts_find(const struct facts *facts, enum fact_kind kind);

/* The fact that holds all of a record's words, or else its name or its long text; or NO_FACT. */
uint32_t facts_find_main_text(const struct facts *facts);

/* The parts of an address change together when an entity moves. */
static inline bool fact_is_of_an_address(enum fact_kind kind)
{
    return (kind >= FACT_HOUSE && kind <= FACT_POINT) || kind == FACT_STREET || kind == FACT_AREA;
}

/* These are compared by the rarity of the words that they share. */
static inline bool fact_is_graded(enum fact_kind kind)
{
    return kind == FACT_NAME || kind == FACT_LONG_TEXT || kind == FACT_MIXED || kind == FACT_WHOLE;
}
