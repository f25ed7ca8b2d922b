/* Values to draw at random, each with a weight. A zeroed vocabulary is empty. */
#pragma once

#include <stdbool.h>

#include "common/base/random.h"
#include "common/containers/text_pool.h"

struct vocabulary {
    struct text_pool values;
    u64_array totals; /* of the weights, up to and including each value's */
};

/* A list is written "a|b*3|c": here b weighs 3, and the others 1. A rule's list may hold "$x", which stands
 * for a draw from rule x. A grammar is an array of rules that ends with a zeroed one. */
struct rule {
    char letter;
    const char *list;
};

/* Real values, most frequent first, then invented ones. The value of rank r, from 1, weighs
 * 1 / (r + flatness), or the square of that if `steep`: the Zipf-Mandelbrot law. */
struct recipe {
    const char *table;   /* the file in Febrl's folder that can stand in for it, or NULL */
    const char *common;  /* a list, or NULL; with a `size` of 0 it is all there is, with its own weights */
    const char *pattern; /* text with "$x" in it, able to give well over `size` values; NULL for 1, 2, 3... */
    uint32_t size, flatness;
    bool steep;
};

/* Fills a vocabulary for each of `count` recipes. The result never varies. */
void vocabularies_invent(struct vocabulary *vocabularies, const struct recipe *recipes, size_t count,
                         const struct rule *grammar);

/* Reads lines of "value,count", skipping blank ones and those that start with #. */
int vocabulary_read(struct vocabulary *vocabulary, const char *path, struct error *error);

/* The value lives as long as the vocabulary. */
const char *vocabulary_draw(const struct vocabulary *vocabulary, struct random *random);
void vocabulary_free(struct vocabulary *vocabulary);
