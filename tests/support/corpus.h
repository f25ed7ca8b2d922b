/* Random records as sets of terms, and the right answer of a join on them, found by brute force with none
 * of the product's arithmetic. */
#pragma once

#include <stdbool.h>

#include "common/base/random.h"
#include "common/base/ratio.h"

#define CORPUS_MOST_RECORDS 400
#define CORPUS_MOST_WORDS 8192

struct corpus {
    struct ratio threshold;
    uint32_t count, words;
    uint64_t sets[CORPUS_MOST_RECORDS][CORPUS_MOST_WORDS / 64];
};

/* The threshold, the number and lengths of the records (none to thousands of terms), the skew of the terms
 * and the share of near copies all come from `random`. Good until the next call. */
struct corpus *corpus_make(struct random *random);

bool corpus_has(const struct corpus *corpus, uint32_t record, uint32_t word);
uint32_t corpus_overlap(const struct corpus *corpus, uint32_t a, uint32_t b);
bool corpus_matches(const struct corpus *corpus, uint32_t a, uint32_t b);

/* Appends "w3 w17 " and a newline, with now and then a word twice. */
void corpus_append_words(const struct corpus *corpus, uint32_t record, struct buffer *out);

/* Writes records [first, end) as CSV, with ids r0, r1, ... */
void corpus_write(const struct corpus *corpus, uint32_t first, uint32_t end, const char *path);

/* "r0,r5\n" for each pair, by later record and then earlier. */
const char *corpus_pairs(const struct corpus *corpus);

/* The ids of a pairs.csv, in that form. */
const char *ids_of_pairs(const char *path);
