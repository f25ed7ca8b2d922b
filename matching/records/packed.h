/* A normalized record in one run of bytes, so that comparing two records costs few cache misses.
 *
 * It begins with a byte for each fact, the length of its cell. The cells' texts follow, side by side. A fact
 * with FACT_BAG can have any length, and is parsed further. Its byte is PACKED_BAG, and it is stored as the
 * length of its text, the text, the number of its words, and a tag for each word; the numbers take four bytes
 * each. */
#pragma once

#include "matching/facts/facts.h"

#define PACKED_BAG 255
/* So many bytes after a packed record must be readable, for vector code. */
#define PACKED_SLACK 16

typedef const uint8_t *packed_record;

/* Appends a record that has a cell for each fact, and makes room for the slack. */
void packed_append(struct buffer *out, const struct facts *facts, const struct cell *cells);

static inline uint32_t packed_number_at(const void *bytes, size_t index)
{
    uint32_t number;
    memcpy(&number, (const char *)bytes + index * sizeof number, sizeof number);
    return number;
}

/* Takes the cell at `*text` whose byte is `length`. */
static inline struct cell packed_take_cell(const char **text, uint32_t length)
{
    struct cell cell = {*text, length};
    if (length != PACKED_BAG) {
        *text += length;
        return cell;
    }
    cell = (struct cell){*text + sizeof(uint32_t), packed_number_at(*text, 0)};
    *text = cell.text + cell.length + sizeof(uint32_t) * (1 + packed_number_at(cell.text + cell.length, 0));
    return cell;
}

/* Fills in a cell for each fact, and returns the record's size. */
static inline size_t packed_cells(packed_record record, uint32_t fact_count, struct cell *cells)
{
    const char *text = (const char *)record + fact_count;
    for (uint32_t fact = 0; fact < fact_count; fact++)
        cells[fact] = packed_take_cell(&text, record[fact]);
    return (size_t)(text - (const char *)record);
}

struct cell packed_cell(packed_record record, uint32_t fact_count, uint32_t fact);
size_t packed_size(packed_record record, uint32_t fact_count);

/* Whether they are the same in every cell. */
bool packed_are_copies(packed_record a, packed_record b, uint32_t fact_count);

/* A word's tag is a hash, with the word's length, up to WORD_TAG_MOST_LENGTH, in its low bits. A word that
 * has come before in the text has the tag 0. These two take a cell of a packed record's FACT_BAG. */
#define WORD_TAG_MOST_LENGTH 7u

static inline uint32_t packed_word_count(struct cell bag)
{
    return packed_number_at(bag.text + bag.length, 0);
}

static inline uint32_t packed_word_tag(struct cell bag, uint32_t word)
{
    return packed_number_at(bag.text + bag.length, 1 + (size_t)word);
}
