/* A cell as the scorer sees it: the field's terms with one space between them, and a date as YYYYMMDD. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"

/* Only the beginning of a longer field is compared. */
#define CELL_MOST_BYTES 255

struct cell {
    const char *text;
    uint32_t length; /* 0 when the field is missing */
};

/* Appends the field's cell and returns its length. */
uint32_t cell_append(struct buffer *out, const char *field);

/* Both are blind to spaces, so that joined and split words agree. */
bool cells_equal(struct cell a, struct cell b);
uint64_t cell_hash(struct cell cell);

/* Takes the first word off `rest`. */
static inline struct cell cell_take_word(struct cell *rest)
{
    struct cell word = {rest->text, 0};
    while (word.length < rest->length && word.text[word.length] != ' ')
        word.length++;
    uint32_t taken = word.length + (word.length < rest->length);
    *rest = (struct cell){rest->text + taken, rest->length - taken};
    return word;
}

uint32_t cell_count_digits(struct cell cell);
bool cell_is_date(struct cell cell);
uint32_t cell_year(struct cell date);
