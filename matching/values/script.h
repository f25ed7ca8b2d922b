/* Writing other scripts in Latin letters, with ICU, so that one name agrees in all its written forms:
 * katakana and hiragana, Arabic with and without its hamzas, Cyrillic and its romanisation. */
#pragma once

#include <stdbool.h>

#include "common/containers/buffer.h"

/* What becomes of Chinese characters. */
enum han {
    HAN_APART, /* each stays, with spaces around it */
    HAN_READ,  /* each becomes its Mandarin reading */
};

/* Appends UTF-8 text in Latin letters. What ICU has no rules for stays as it is. */
void script_to_latin(struct buffer *out, const char *text, size_t length, enum han han);

/* How a person's name is laid out, by the script of its first letter. */
enum name_order {
    NAME_GIVEN_FIRST,
    NAME_FAMILY_FIRST,      /* kana */
    NAME_ONE_LETTER_FAMILY, /* Chinese characters and Hangul: the family name leads, often with no space */
};

enum name_order script_name_order(const char *text);
