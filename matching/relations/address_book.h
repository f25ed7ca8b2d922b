/* Where each record lives, and the values that it might share with its household, such as a family name or a
 * phone. It holds hashes of the facts as the matcher reads them, and no text. */
#pragma once

#include "matching/model/model.h"
#include "matching/records/normalizer.h"

/* The hash of a part that is missing is 0. */
struct address_entry {
    uint64_t door; /* the street and the house */
    uint32_t postcode, areas, flat;
    uint32_t record;
    uint32_t first_clue;
    uint8_t clue_count;
    bool has_house;
    bool is_person; /* so it can be of a household */
};

/* One word of a fact that belongs to whoever is at an address. */
struct clue {
    uint32_t fact, hash;
};

struct address_book {
    const struct model *model;
    struct normalizer normalizer;
    u32_array columns; /* those that it reads */
    bool has_streets;  /* or else no record gets an entry */
    ARRAY(struct address_entry) entries;
    ARRAY(struct clue) clues;
    const char *values[RECORD_MOST_FIELDS]; /* of the record in hand, by column */
};

/* The model must outlive it. It must not move. */
void address_book_open(struct address_book *book, const struct model *model);
void address_book_close(struct address_book *book);

/* A record gets no entry without a street. */
void address_book_add(struct address_book *book, const struct record *record);
