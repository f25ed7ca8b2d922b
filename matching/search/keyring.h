/* The keys under which a record is filed, and by which it looks for others.
 *
 * The bolts before the matcher find records that share words. These keys find what shared words cannot: the
 * same phone or date written another way, names that sound alike, a record whose every word is misspelt, and
 * texts that have only a model number in common. Each type of fact adds its own, with the functions here. */
#pragma once

#include "common/tuples/record.h"
#include "matching/facts/facts.h"

struct keyring {
    const struct facts *facts;
    const struct words *words;
    const struct cell *cells; /* the record's */
    u32_array *keys;
    uint32_t record;     /* its number, or NO_RECORD for a look-up, which gets every key of its facts */
    size_t first;        /* the record's first key there */
    uint64_t filter[16]; /* a bit for each of its keys; 0 at the start */
};

/* Appends the record's distinct keys to `keyring->keys`. */
void keyring_fill(struct keyring *keyring);

/* Whether the record does without its weak keys, to keep a large state small and quick. It does if it comes
 * late and has several facts that single it out, such as a street, a phone and an id, since a duplicate then
 * nearly always shares one. */
bool keyring_spares_weak_keys(const struct keyring *keyring);

/* A part of a key: the cell's hash, or 0 if it is empty. */
static inline uint64_t key_part(struct cell cell)
{
    return cell.length ? cell_hash(cell) | 1 : 0;
}

/* Adds the key of a whole value, in whichever column it stands. */
void keyring_add_value(struct keyring *keyring, struct cell value);

/* Adds the key of two parts in either order, as of names in the wrong columns; or none if either is 0. */
void keyring_add_pair(struct keyring *keyring, uint64_t a, uint64_t b);

/* Adds a key for each of the first `most` words. With `with_stems`, a long word also gets one for each of its
 * ends, since one typing error spares one end. */
void keyring_add_words(struct keyring *keyring, struct cell words, uint32_t most, bool with_stems);

/* An `add_keys` for a type whose value is its key. */
void keyring_add_fact(struct keyring *keyring, uint32_t fact);

/* The key of a value of a fact with FACT_DECIDES. It is among the record's keys. */
uint32_t key_of_decisive(uint32_t fact, struct cell cell);
