/* What a single value looks like. It may have several shapes. */
#pragma once

#include "matching/words.h"

enum shape {
    SHAPE_DIGITS,  /* no letters */
    SHAPE_LETTERS, /* no digits */
    SHAPE_CODE,    /* mainly digits */
    SHAPE_NUMBER,
    SHAPE_DECIMAL,    /* a number with a fraction or a currency */
    SHAPE_COORDINATE, /* three decimals or more, within 180 of zero */
    SHAPE_DATE,
    SHAPE_ANY_DATE, /* also a year, a month or a spreadsheet's serial number */
    SHAPE_DAY_FIRST,
    SHAPE_MONTH_FIRST,
    SHAPE_TIMESTAMP,
    SHAPE_YEAR,
    SHAPE_EMAIL,
    SHAPE_PHONE,
    SHAPE_ID_NUMBER,
    SHAPE_POSTCODE,
    SHAPE_STREET,
    SHAPE_REGION,
    SHAPE_SEX,
    SHAPE_TITLE, /* Mr, Dr */
    SHAPE_INITIAL,
    SHAPE_GIVEN_NAME,   /* it begins with a listed one */
    SHAPE_FAMILY_NAME,  /* it begins or ends with a listed one */
    SHAPE_NAME_WORD,    /* one word of letters */
    SHAPE_NAME_WORDS,   /* two to five words of letters, or a Chinese or Korean name */
    SHAPE_ORGANISATION, /* it has a legal form, or a word such as "university" */
    SHAPE_COUNT,
};

/* A bit for each shape. `cell` is the folded text, and is not empty. */
uint32_t shapes_of(const struct words *words, const char *text, struct cell cell);
