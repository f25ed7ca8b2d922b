/* The facts that one file's records are compared by. They follow from its profile alone: see layout.h. */
#pragma once

#include "common/containers/array.h"
#include "common/tuples/record.h"
#include "matching/facts/role.h"

/* A column gives a fact of its own and one for `same_if_equal`. The rest are those with FACT_SINGLE,
 * and the rules that join columns. */
#define MOST_FACTS (2 * RECORD_MOST_FIELDS + 64)
#define NO_FACT UINT32_MAX

struct fact {
    const struct fact_type *type;
    unsigned traits;   /* its type's, less those that do not hold among these facts */
    int scale;         /* the least of its columns' */
    bool is_part;      /* its columns tell other facts too */
    bool is_follower;  /* it is a part of a composite, and not the first */
    char *name;        /* its columns, and which part of them it is: "dob", "name (given)", "fax+phone" */
    u32_array columns; /* ascending */
    uint32_t uses[FACT_MOST_USES]; /* the first fact of each type in its type's `uses`, or NO_FACT */
};

/* The texts that one column's values go to. A number past the last fact is a text that is read and thrown
 * away, as the given name of a household is. */
struct destinations {
    uint32_t own, writes[ROLE_MOST_WRITES];
    uint32_t whole; /* or NO_FACT */
};

struct facts {
    enum entity entity;
    ARRAY(struct fact) list;
    unsigned traits;                   /* all that any of them has */
    struct destinations *destinations; /* by column */
    uint32_t text_count;               /* of the facts and the texts that are thrown away */
    uint32_t
        main_text;     /* the fact that has all a record's words, or else its name or long text; or NO_FACT */
    uint32_t lead;     /* or NO_FACT */
    bool has_occasion; /* some column describes it, and its words dilute the bolts' search for candidates */
};

static inline uint32_t facts_count(const struct facts *facts)
{
    return (uint32_t)facts->list.count;
}

static inline const struct fact_type *facts_type(const struct facts *facts, uint32_t fact)
{
    return facts->list.items[fact].type;
}

static inline bool fact_has(const struct facts *facts, uint32_t fact, unsigned traits)
{
    return facts->list.items[fact].traits & traits;
}

/* The first fact of the type, or of the type that takes its place; or NO_FACT. */
static inline uint32_t facts_find(const struct facts *facts, const struct fact_type *type)
{
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (facts_type(facts, fact) == type || facts_type(facts, fact) == type->for_addresses)
            return fact;
    return NO_FACT;
}

static inline bool facts_have(const struct facts *facts, const struct fact_type *type)
{
    return facts_find(facts, type) != NO_FACT;
}

/* Whether weak keys, such as a birth date alone, would find little that other keys and the bolts do not. */
static inline bool facts_are_easily_found(const struct facts *facts)
{
    return facts->traits & FACT_CONTACT && !facts->has_occasion;
}

/* Of a record's cells, that of the fact which `fact` uses at this place; or an empty one. */
static inline struct cell facts_used_cell(const struct facts *facts, const struct cell *cells, uint32_t fact,
                                          unsigned place)
{
    uint32_t used = facts->list.items[fact].uses[place];
    return used == NO_FACT ? NO_CELL : cells[used];
}
