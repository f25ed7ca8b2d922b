/* The term dictionary: each term's id, how many records have had it, and the first few of those.
 *
 * It keeps a term as a key of 64 bits, and not as text. A term of up to eight bytes is its own key. A longer
 * one is known by its hash, or, where results must be exact, by its number in a dictionary of long terms.
 *
 * Most terms occur once, and all there is to know of such a term is its record. A term gets a struct term
 * only when a second record has it. */
#pragma once

#include <stdbool.h>

#include "common/containers/dictionary.h"

/* A term's first records are its head. Most terms never get past it, and so never enter a block table. */
#define TERM_HEAD 3

struct term {
    uint32_t check; /* the half of its key that the table lacks */
    uint32_t id;
    uint32_t count; /* deleted records included: a term once past its head stays past it */
    uint32_t head[TERM_HEAD];
    uint32_t classes; /* the exact index's: a bit for each size class that has it past its head */
};

struct first_sighting {
    uint32_t check, record;
};

/* One distinct term of a record, as it stood just before the record came. */
struct record_term {
    uint32_t id;
    uint32_t hash; /* of its key, so it does not depend on the order of rows or columns */
    uint32_t count;
    uint32_t entry; /* its place in `repeated` if `count` is 2 or more, and its one record if that is 1 */
    uint32_t cell;  /* which of the record's cells has it first, counting those that have terms */
    uint32_t word;  /* its place in `words` */
};

typedef ARRAY(struct record_term) record_term_array;

/* A distinct term of a line that has been read, and is yet to be looked up. */
struct word {
    uint64_t key;
    const char *text;
    uint32_t length, cell;
    uint32_t guess; /* the value of the first slot that had its tag, or 0 */
};

struct lexicon {
    bool is_exact;
    struct tag_table table;              /* a value is an id + 1, or IS_REPEATED | a place in `repeated` */
    ARRAY(struct first_sighting) firsts; /* by id */
    ARRAY(struct term) repeated;
    struct dictionary long_terms;
    /* For the run of records under way. */
    struct dictionary unknown_long_terms;
    ARRAY(struct word) words;
    ARRAY(uint16_t) seen;
    record_term_array unsorted;
    u64_array order;
};

void lexicon_free(struct lexicon *lexicon);

/* The records of a run are first all read, so that their cache misses overlap, and then resolved in order. */
void lexicon_begin_run(struct lexicon *lexicon);
/* Appends the distinct terms of a line of PART_TERMS to `words`, and returns the next line. Up to 8 bytes
 * past the line's end must be readable. Nothing is remembered of a record that is not going to be stored. */
const char *lexicon_read_line(struct lexicon *lexicon, const char *line, bool is_stored);
/* Call it after the last line of the run. */
void lexicon_prefetch_terms(struct lexicon *lexicon);

/* Fills `terms` from a record's words, rarest first. Terms that are new get the next ids, and come in the
 * order of those. Unless `record` is NO_RECORD, it is then counted in each term. */
void lexicon_resolve(struct lexicon *lexicon, size_t first_word, uint32_t count, uint32_t record,
                     struct record_term *terms);

/* For a term that two records or more had. */
static inline struct term *lexicon_term(const struct lexicon *lexicon, const struct record_term *term)
{
    return &lexicon->repeated.items[term->entry];
}
