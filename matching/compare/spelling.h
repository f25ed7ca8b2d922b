/* How alike two cells are letter by letter. */
#pragma once

#include "matching/values/cell.h"

#define SHORTEST_WITH_TYPO 4 /* among shorter words, one edit gives another word */

/* A cell's characters without its spaces. */
struct spelling {
    uint32_t length;
    uint64_t alphabet; /* a bit for each character that occurs, by its code modulo 64 */
    uint32_t letters[CELL_MOST_BYTES];
};

void spelling_read(struct spelling *spelling, struct cell cell);

/* Whether at most `edits` insertions, deletions, replacements and swaps of neighbours turn one into the
 * other (Damerau's distance, with no letter edited twice). Meant for three edits at most. */
bool spellings_within(const struct spelling *a, const struct spelling *b, unsigned edits);

/* Winkler's variant of Jaro's similarity, from 0 to 1; or 0 where it is sure to be below `least`. Neither may
 * have more than 64 letters. */
double spellings_jaro_winkler(const struct spelling *a, const struct spelling *b, double least);

/* As spellings_within for one edit, but on bytes, which spares the reading. */
bool cells_one_edit_apart(struct cell a, struct cell b);

/* Whether the two differ only as "Müller" does from "Mueller". */
bool cells_differ_by_umlauts(struct cell a, struct cell b);

/* Whether they are the same once their digits are left out. */
bool cells_differ_only_in_digits(struct cell a, struct cell b);
