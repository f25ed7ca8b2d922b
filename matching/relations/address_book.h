/* Where each record lives, and the values that it might share with its household, such as a family name or a
 * phone. It holds hashes of the facts as the matcher reads them, and no text. */
#pragma once

#include "common/containers/text_pool.h"
#include "matching/model/model.h"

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
    uint32_t threads;
    u32_array columns; /* those that it reads */
    bool has_streets;  /* or else no record gets an entry */
    ARRAY(struct address_entry) entries;
    ARRAY(struct clue) clues;
    /* The records that wait for a flush, and their values in those columns. */
    u32_array waiting;
    struct text_pool values;
};

/* The model must outlive it. `threads` is as for thread_pool_open. */
void address_book_open(struct address_book *book, const struct model *model, uint32_t threads);
void address_book_close(struct address_book *book);

/* A record gets no entry without a street. The last few get theirs only at a flush. */
void address_book_add(struct address_book *book, const struct record *record);
void address_book_flush(struct address_book *book);
