/* A line of an address, taken apart. */
#pragma once

#include "matching/words.h"

/* Where the parts go. Each of `house`, `unit` and `postcode` is filled only if it is empty. */
struct address {
    struct buffer *house, *unit, *postcode;
    struct buffer *street; /* the other words, with "street" and "st" and the like made one */
};

/* Reads "Flat 2, 66 Elm Road", "12 N Main St #4, Salem, OR 97301" or "Hauptstraße 5". `folded` is the text's
 * cell, and `scratch` is any two other buffers. */
void address_read(struct address address, const struct words *words, const char *text, struct cell folded,
                  struct buffer scratch[2]);

/* An array of addresses comes as one cell, such as "12 Elm St, Salem, 5 Oak Ave, Bend". Returns the length of
 * the first. The next begins one byte later, unless the text ends there. */
size_t address_first_length(const struct words *words, const char *text);

/* Appends the number of a flat, without words such as "Apt". */
void unit_append(struct buffer *out, const struct words *words, struct cell folded);
