/* The keys under which a record is filed, and by which it looks for others.
 *
 * The bolts before the matcher find records that share words. These keys find what shared words cannot: the
 * same phone or date written another way, names that sound alike, a record whose every word is misspelt, and
 * texts that have only a model number in common. */
#pragma once

#include "matching/facts.h"
#include "matching/words.h"

/* Replaces the content of `keys` with distinct hashes. */
void keys_of(const struct facts *facts, const struct words *words, const struct cell *cells, u32_array *keys);

/* The key of a value in a column of same_if_equal. It is among the record's keys. */
uint32_t key_of_decisive(uint32_t fact, struct cell cell);
