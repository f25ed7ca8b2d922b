/* A cell is a value in the form in which it is compared: lower-case words in Latin letters, with one space
 * between them and no accents or punctuation. "São-Luís" is "sao luis", and so is "Сао Луис". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"

/* The most that is compared letter by letter. Longer texts are compared as bags of words. */
#define CELL_MOST_BYTES 254

struct cell {
    const char *text;
    uint32_t length; /* 0 when the value is missing */
};

#define NO_CELL ((struct cell){"", 0})

/* Replaces the content of `out` with the text's cell, which lives until `out` changes. Each Chinese character
 * becomes a word of its own, since many characters share one sound. */
struct cell cell_fold(struct buffer *out, const char *text, size_t length);
/* The same, but Chinese characters become their Mandarin readings, as a name in a passport does. */
struct cell cell_fold_to_latin(struct buffer *out, const char *text, size_t length);

static inline struct cell cell_of(const struct buffer *buffer)
{
    return buffer->size ? (struct cell){buffer->bytes, (uint32_t)buffer->size} : NO_CELL;
}

static inline struct cell cell_of_text(const char *text)
{
    return (struct cell){text, (uint32_t)strlen(text)};
}

/* Appends the words, with a space before them if `out` has some already. */
void cell_append(struct buffer *out, struct cell words);
/* Appends the letters and digits without their spaces. */
void cell_append_joined(struct buffer *out, struct cell words);
/* At most `most` bytes of it, cut between characters. */
struct cell cell_cut(struct cell cell, uint32_t most);

/* Both are blind to spaces, so that joined and split words agree. The hash may change between releases. */
bool cells_equal(struct cell a, struct cell b);
uint64_t cell_hash(struct cell cell);

/* Byte for byte. */
static inline bool cells_identical(struct cell a, struct cell b)
{
    return a.length == b.length && (!a.length || (*a.text == *b.text && !memcmp(a.text, b.text, a.length)));
}

static inline bool cell_is(struct cell cell, const char *text)
{
    return cells_identical(cell, cell_of_text(text));
}

static inline bool cell_begins_with(struct cell cell, struct cell beginning)
{
    return beginning.length <= cell.length && !memcmp(cell.text, beginning.text, beginning.length);
}

/* Its first and its last `length` bytes, or all of a shorter cell. */
static inline struct cell cell_beginning(struct cell cell, uint32_t length)
{
    return (struct cell){cell.text, length < cell.length ? length : cell.length};
}

static inline struct cell cell_end(struct cell cell, uint32_t length)
{
    return length < cell.length ? (struct cell){cell.text + cell.length - length, length} : cell;
}

static inline bool cell_has_space(struct cell cell)
{
    return memchr(cell.text, ' ', cell.length);
}

/* What is left after the first `length` bytes and the space that follows them. */
static inline struct cell cell_after(struct cell cell, uint32_t length)
{
    length += length < cell.length;
    return (struct cell){cell.text + length, cell.length - length};
}

/* Takes the first word off `rest`. */
static inline struct cell cell_take_word(struct cell *rest)
{
    struct cell word = {rest->text, 0};
    while (word.length < rest->length && word.text[word.length] != ' ')
        word.length++;
    *rest = cell_after(*rest, word.length);
    return word;
}

static inline struct cell cell_first_word(struct cell cell)
{
    return cell_take_word(&cell);
}

static inline struct cell cell_last_word(struct cell cell)
{
    uint32_t length = 0;
    while (length < cell.length && cell.text[cell.length - 1 - length] != ' ')
        length++;
    return cell_end(cell, length);
}

static inline bool is_vowel(char letter)
{
    return (letter == 'a') | (letter == 'e') | (letter == 'i') | (letter == 'o') | (letter == 'u');
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Splits the cell into at most `most` words, and returns how many. */
uint32_t cell_split(struct cell cell, struct cell *words, uint32_t most);
uint32_t cell_count_words(struct cell cell);
uint32_t cell_count_digits(struct cell cell);
bool cell_has_word(struct cell cell, struct cell word);
/* The number that its leading digits spell, of which at most nine are read. */
uint32_t cell_number(struct cell cell);
