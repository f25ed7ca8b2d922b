/* The term dictionary: each term's id, how many records have had it, and the first few of those.
 *
 * Most terms occur once, and all there is to know of such a term is its record. So a term's entry is that
 * record's number until a second one comes, and only then leads to a struct term. */
#pragma once

#include <stdbool.h>

#include "common/containers/dictionary.h"

/* A term's first records are its head. Most terms never get past it, and so never enter a block table. */
#define TERM_HEAD 3

#define ENTRY_REPEATED 0x80000000u /* the other bits are a place in `repeated` */
#define ENTRY_NEW 0x7fffffffu      /* no record has the term yet */

struct term {
    uint32_t count; /* deleted records included: a term once past its head stays past it */
    uint32_t head[TERM_HEAD];
    uint32_t classes; /* the exact index's: a bit for each size class that has it past its head */
};

/* One distinct term of a record, as it stood just before the record came. */
struct record_term {
    uint32_t id;
    uint32_t hash; /* of its text, so it does not depend on the order of rows or columns */
    uint32_t count, entry;
};

typedef ARRAY(struct record_term) record_term_array;

struct lexicon {
    struct dictionary dictionary;
    struct dictionary unknown; /* the words of the record that is being looked up */
    u32_array entries;         /* by id */
    ARRAY(struct term) repeated;
    ARRAY(struct word {
        const char *text;
        size_t length;
        uint64_t hash;
        uint32_t guess;
    }) words;
    size_t next_word;
};

void lexicon_free(struct lexicon *lexicon);

/* Hashes the words of the next `record_count` lines of PART_TERMS, and starts fetching their slots.
 * Returns the end of those lines. */
const char *lexicon_prepare(struct lexicon *lexicon, const char *lines, uint32_t record_count);

/* Appends the next prepared record's distinct terms, rarest first, and counts the record in each. The text
 * of terms never seen before goes to `new_text`, in order of id. */
void lexicon_add_record(struct lexicon *lexicon, uint32_t record, record_term_array *terms,
                        struct buffer *new_text);

/* The same for a record that is only looked up. Unknown terms get ids that no term has yet. */
void lexicon_look_up_record(struct lexicon *lexicon, record_term_array *terms);

/* Passes over the next prepared record. */
void lexicon_skip_record(struct lexicon *lexicon);

/* For the entry of a term that several records have. */
static inline struct term *lexicon_term(const struct lexicon *lexicon, uint32_t entry)
{
    return &lexicon->repeated.items[entry & ~ENTRY_REPEATED];
}
