/* People's names, taken apart. Each function adds to the parts that it finds, so that one name can come from
 * several columns. Titles and particles such as "de" are dropped. */
#pragma once

#include "matching/words.h"

/* Where the parts go. */
struct name {
    struct buffer *given, *middle, *family, *suffix;
    struct buffer *sex;    /* that a title shows */
    struct buffer *folded; /* scratch */
};

/* The first word becomes the given name, unless there is one. Other words are middle names. */
void name_add_given(const struct name *name, const struct words *words, const char *text);
void name_add_middle(const struct name *name, const struct words *words, const char *text);
void name_add_family(const struct name *name, const struct words *words, const char *text);
/* For a column of titles or suffixes, whose other words are ignored. */
void name_add_affixes(const struct name *name, const struct words *words, const char *text);

/* "Ana Maria Paz", "Paz, Ana Maria" or 山田太郎. Call it last: it fills only the parts that are still empty.
 */
void name_add_full(const struct name *name, const struct words *words, const char *text);

/* Writes how the word sounds, roughly, so that "Stephen" and "Stefan" or "Yulia" and "Iuliia" are equal.
 * The result lies in `room`. */
#define SOUND_MOST_BYTES 32
struct cell name_sound(struct cell word, char room[SOUND_MOST_BYTES]);
/* False where the first letters show that two words do not sound the same. */
bool name_may_sound_alike(struct cell a, struct cell b);
