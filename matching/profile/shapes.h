/* What a single value looks like, whatever its role. It may have several shapes. */
#pragma once

#include "matching/facts/role.h"

enum shape {
    SHAPE_DIGITS,  /* no letters */
    SHAPE_LETTERS, /* no digits */
    SHAPE_CODE,    /* mainly digits */
    SHAPE_NUMBER,
    SHAPE_DECIMAL,    /* a number with a fraction */
    SHAPE_COORDINATE, /* three decimals or more, within 180 of zero */
    SHAPE_DATE,
    SHAPE_ANY_DATE, /* also a year, a month or a spreadsheet's serial number */
    SHAPE_DAY_FIRST,
    SHAPE_MONTH_FIRST,
    SHAPE_TIMESTAMP,
    SHAPE_YEAR,
    SHAPE_PHRASE, /* a few words with letters, that are no e-mail address */
    SHAPE_INITIAL,
    SHAPE_NAME_WORD,  /* one word of letters */
    SHAPE_NAME_WORDS, /* two to five words of letters, or a Chinese or Korean name */
    SHAPE_COUNT,
};

/* `cell` is the folded text, and is not empty. */
struct sampled_value sampled_value_of(const struct words *words, const char *text, struct cell cell);

static inline bool sampled_has(const struct sampled_value *value, enum shape shape)
{
    return value->shapes >> shape & 1;
}

/* Whether its cell fits one of the patterns, which end with NULL. In them, 9 is a digit and A a letter. */
bool sampled_fits(const struct sampled_value *value, const char *const *patterns);
