/* What a type of fact is: a descriptor, in one of the files in types/.
 *
 * A fact is one thing known of an entity, whichever columns tell it. A column of full names gives a given, a
 * middle and a family name; three columns may give one birth date; all the columns of phones give one set of
 * phones. The descriptor says how two values of the fact are compared, and what is known of it before any
 * data is seen. The learner, the index and the verdict go by descriptors alone. */
#pragma once

#include "common/base/numbers.h"
#include "matching/profile/entity.h"
#include "matching/values/cell.h"

/* Weights and rarities are whole hundredths of a bit, so that their sums do not depend on the order of the
 * columns, and a model reads back from its file unchanged. */
#define BIT 100

/* What a level means to code that knows no type's own levels. */
enum likeness {
    LIKENESS_PARTIAL,
    LIKENESS_SAME,
    LIKENESS_SLIP, /* one value, misspelt or written another way */
    LIKENESS_NONE,
};

/* One way in which two values can agree. The shares are where learning starts. */
struct level {
    const char *name;
    double m; /* its share among the pairs of one entity */
    double u; /* among strangers; the last level has all that the others leave */
    enum likeness likeness;
    int step;          /* for a main text, how alike the two are: from 1 to LOOK_ALIKE_STEPS, or 0 */
    double look_alike; /* among look-alikes, if the fact has FACT_TELLS_LOOK_ALIKES */
    double sibling;    /* the least share among the rivals that come of one origin, such as twins */
    double most;       /* the largest that `m` can be learnt to be, or 0; see also `most_different` */
};

#define LOOK_ALIKE_STEPS 6

/* A level by its name, m, u and likeness, which may be followed by more members: LEVEL("equal", 0.8, 0.005,
 * SAME). */
#define LEVEL(name, m, u, ...)                                                                               \
    {                                                                                                        \
        name, m, u, .likeness = LIKENESS_##__VA_ARGS__                                                       \
    }

/* A type lists its levels closest first. The first is that of equal values, and the last that of values with
 * nothing in common. */
#define LEVEL_EQUAL 0
#define LEVEL_MISSING 15 /* either record has no value; no type has so many levels */
#define LEVEL_SLOTS 16
#define LEVELS(table) .levels = (table), .level_count = COUNT_OF(table)

struct agreement {
    uint8_t level;
    int16_t rarity; /* of what the cells share: -log2 of the share of the other records that have it too */
};

#define MOST_RARITY 100.0F /* bits */

static inline struct agreement agreement_of(unsigned level, float rarity)
{
    return (struct agreement){(uint8_t)level, (int16_t)((rarity < MOST_RARITY ? rarity : MOST_RARITY) * BIT)};
}

/* An agreement that weighs what its level does, however common the values are. */
static inline struct agreement agreement_at(unsigned level)
{
    return agreement_of(level, MOST_RARITY);
}

/* Whom else two records can be, if they are not one entity. rivals.c describes each. */
enum rival {
    RIVAL_STRANGER,
    RIVAL_RELATIVE,
    RIVAL_TWIN,
    RIVAL_NEIGHBOUR,
    RIVAL_BRANCH,
    RIVAL_LOOK_ALIKE,
    RIVAL_SIBLING,
    RIVAL_NAMESAKE,
    RIVAL_COUNT,
};

#define RIVAL_SLOTS 8 /* a vector's worth */

/* A share before any data is seen, and the range that learning may move it in. Without the bounds, learning
 * would settle on the largest group of alike records, and take a household or a street for one entity. */
struct prior {
    double usual, least, most;
};

/* How often a rival has the entity's own value of a fact. */
// clang-format off
#define SHARED_NEVER     {0.002, 0.002, 0.002}
#define SHARED_RARELY    {0.02, 0.005, 0.025}
#define SHARED_SELDOM    {0.03, 0.005, 0.15}
#define SHARED_SOMETIMES {0.15, 0.02, 0.5}
#define SHARED_MAYBE     {0.5, 0.02, 0.98}
#define SHARED_MOSTLY    {0.9, 0.6, 0.99}
#define SHARED_ALWAYS    {0.98, 0.95, 0.995}
// clang-format on

enum fact_trait {
    /* How it is laid out. */
    FACT_SINGLE = 1 << 0,  /* a record has one at most; otherwise it has one for each such column */
    FACT_OF_ROW = 1 << 1,  /* it is about the whole row, and belongs to no column */
    FACT_DERIVED = 1 << 2, /* it adds no value of its own to the record's other facts */
    FACT_INDIVIDUAL =
        1 << 3, /* it tells the members of a household apart, so is no evidence of a household */
    FACT_OF_OCCUPANT = 1 << 4, /* it is about who is at an address, so is no evidence of the address */
    FACT_OF_ADDRESS = 1 << 5,  /* it changes along with the rest of the address when the entity moves */

    /* How it is compared. */
    FACT_BAG = 1 << 6,     /* by the rarity of the words that two values share, at any length */
    FACT_UMLAUTS = 1 << 7, /* "Mueller" equals "Müller" */
    FACT_UNIQUE = 1 << 8,  /* a value that few records have is one of far more than the file can show */

    /* What it says. */
    FACT_COMMON = 1 << 9,   /* many strangers may have one value */
    FACT_CONTACT = 1 << 10, /* a record can be found by it alone */
    FACT_PROVES = 1 << 11,  /* equal values show that even twins' or a father's and a son's rows are one */
    FACT_LASTING = 1 << 12, /* an entity has one and keeps it, so a difference is a contradiction */
    FACT_PINS = 1 << 13,    /* records that differ in two types with this never share a cluster */
    FACT_FORBIDS = 1 << 14, /* the same for a difference in this alone, whatever else agrees */
    FACT_DECIDES = 1 << 15, /* equal values force a match */
    FACT_VAGUE = 1 << 16,   /* it may describe just the row, as a price or a visit's date does */

    /* How it is learnt. */
    FACT_TELLS_LOOK_ALIKES = 1 << 17, /* look-alikes have shares of their own for its levels */
    FACT_ONLY_FOR_RIVALS = 1 << 18,   /* it weighs nothing against a stranger */
    FACT_WITHIN_WHOLE = 1 << 19,      /* its words are much of a thing's whole text, which is weighed too */
    FACT_MANY_KEYS = 1 << 20,         /* a record that has it has many keys, each of which says little */
    FACT_TELLS_SIBLINGS = 1 << 21,    /* siblings have the shares that look-alikes start with */

    /* How the layout treats it. */
    FACT_FORBIDS_FIRMS = 1 << 22, /* it gets FACT_FORBIDS among organisations */
    FACT_OF_COMPANION = 1 << 23,  /* no type has it: it comes from the column's subject */
};

/* A value may stand in the column of another fact of its own group. */
enum swap_group {
    SWAP_NEVER,
    SWAP_WORDS,
    SWAP_DIGITS,
    SWAP_DATES,
};

enum address_part {
    ADDRESS_NONE,
    ADDRESS_STREET,
    ADDRESS_HOUSE,
    ADDRESS_FLAT,
    ADDRESS_POSTCODE,
    ADDRESS_AREA,
    ADDRESS_PART_COUNT,
};

#define FACT_MOST_USES 6

struct comparer;
struct keyring;

/* One fact of the two records that are being compared. */
struct field {
    struct comparer *comparer;
    uint32_t fact;
};

struct fact_type {
    const char *name;
    unsigned traits; /* of enum fact_trait */
    const struct level *levels;
    unsigned level_count;
    double most_different; /* the largest share that the last level can have in one entity; 0 for any */
    struct prior sharing[RIVAL_COUNT]; /* SHARED_MAYBE where it says nothing */
    /* The rival whose pairs look like a duplicate that differs in this fact. Against that rival, how often
     * duplicates differ here is learnt only from the pairs that FACT_PROVES vouches for. */
    enum rival hides_rival;
    enum address_part address_part; /* for telling who shares an address */
    enum swap_group swap_group;
    unsigned swapped; /* the level of a value that stands in another column */
    /* The other facts that its functions read: see `uses` in struct fact. */
    const struct fact_type *uses[FACT_MOST_USES];
    /* The type that takes its place where the rows are addresses, or NULL. */
    const struct fact_type *for_addresses;

    /* Takes two cells that are there and are not equal. Without it, such cells get the last level. */
    struct agreement (*compare)(struct field field, struct cell a, struct cell b);
    /* In place of `compare`, for a type that must see the missing and the equal cases too. It sets its own
     * agreement. Types with FACT_SINGLE that share this function are the parts of one composite: it is called
     * once, for the first of them, and sets them all. */
    void (*compare_records)(struct field field, struct agreement *agreements);
    /* Adds the keys by which the record is found. It is called where the fact has a value, and for the first
     * part of a composite always. */
    void (*add_keys)(struct keyring *keyring, uint32_t fact);
    /* Called once all the columns are read, if the fact has a value. It may change or empty it. */
    void (*finish)(struct buffer *text);
    /* A part of the value to count in place of its words, such as a birth's year; or an empty cell. */
    struct cell (*counted_part)(struct cell cell);
};

static inline unsigned fact_type_last_level(const struct fact_type *type)
{
    return type->level_count - 1;
}

static inline bool level_is(const struct fact_type *type, unsigned level, enum likeness likeness)
{
    return level != LEVEL_MISSING && type->levels[level].likeness == likeness;
}

static inline const char *level_name(const struct fact_type *type, unsigned level)
{
    return level == LEVEL_MISSING ? "missing" : type->levels[level].name;
}
