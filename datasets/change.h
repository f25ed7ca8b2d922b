/* The mistakes that turn a copy of a record into a duplicate. Text stays valid UTF-8. */
#pragma once

#include <stdbool.h>

#include "common/base/random.h"
#include "common/containers/buffer.h"

enum change {
    CHANGE_INSERT,     /* a neighbouring key is hit as well */
    CHANGE_DELETE,     /* a character is lost */
    CHANGE_SUBSTITUTE, /* a neighbouring key is hit instead */
    CHANGE_TRANSPOSE,  /* two characters trade places */
    CHANGE_RESPELL,    /* written as it sounds */
    CHANGE_SWAP_WORDS,
    CHANGE_SPLIT,
    CHANGE_JOIN,
    CHANGE_DROP_WORD,
    CHANGE_ERASE,
    /* These two reach beyond the cell, and are the caller's to make. */
    CHANGE_REPLACE, /* by another person's value */
    CHANGE_SWAP_FIELDS,
    CHANGE_COUNT,
};

/* Two ways to write one sound. An array of them ends with a zeroed one. */
struct spelling {
    const char *from, *to;
};

/* False if the cell gives the change nothing to work on, as with one word to swap; it is then untouched. */
bool change_cell(struct buffer *cell, enum change change, const struct spelling *spellings,
                 struct random *random);
