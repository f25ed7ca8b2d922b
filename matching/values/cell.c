#include "matching/values/cell.h"

#include <endian.h>

#include "common/base/numbers.h"
#include "common/text/terms.h"
#include "matching/values/script.h"

#define SHORT_CELL 16

static struct cell fold_latin(struct buffer *out, const char *text, size_t length)
{
    out->size = 0;
    terms_append(out, text, length);
    out->size -= out->size > 0;
    return cell_of(out);
}

static bool is_ascii(struct cell cell)
{
    unsigned bits = 0;
    for (uint32_t i = 0; i < cell.length; i++)
        bits |= (unsigned char)cell.text[i];
    return bits < 0x80;
}

static struct cell fold(struct buffer *out, const char *text, size_t length, enum han han)
{
    if (is_ascii(fold_latin(out, text, length)))
        return cell_of(out);
    struct buffer latin = {0};
    script_to_latin(&latin, text, length, han);
    fold_latin(out, latin.bytes, latin.size);
    buffer_free(&latin);
    return cell_of(out);
}

struct cell cell_fold(struct buffer *out, const char *text, size_t length)
{
    return fold(out, text, length, HAN_APART);
}

struct cell cell_fold_to_latin(struct buffer *out, const char *text, size_t length)
{
    return fold(out, text, length, HAN_READ);
}

void cell_append(struct buffer *out, struct cell words)
{
    if (out->size && words.length)
        buffer_append_byte(out, ' ');
    buffer_append(out, words.text, words.length);
}

void cell_append_joined(struct buffer *out, struct cell words)
{
    char *room = buffer_reserve(out, words.length);
    size_t used = 0;
    for (uint32_t i = 0; i < words.length; i++) {
        room[used] = words.text[i];
        used += words.text[i] != ' ';
    }
    out->size += used;
}

struct cell cell_cut(struct cell cell, uint32_t most)
{
    if (cell.length <= most)
        return cell;
    while (most && ((cell.text[most] & 0xc0) == 0x80 || cell.text[most - 1] == ' '))
        most--;
    return (struct cell){cell.text, most};
}

bool cells_equal(struct cell a, struct cell b)
{
    uint32_t i = 0, j = 0;
    for (; i < a.length && j < b.length; i++, j++) {
        i += a.text[i] == ' ';
        j += b.text[j] == ' ';
        if (a.text[i] != b.text[j])
            return false;
    }
    return i == a.length && j == b.length;
}

/* Up to SHORT_CELL bytes as one number. The first is the lowest, and those that are lacking are 0. */
typedef unsigned __int128 short_text;

static inline uint64_t bytes_at(const char *text, size_t size)
{
    uint64_t bytes = 0;
    memcpy(&bytes, text, size);
    return le64toh(bytes);
}

/* The reads overlap, so that none goes past the cell. */
static inline short_text read_short(struct cell cell)
{
    const char *text = cell.text, *end = text + cell.length;
    if (cell.length > 8)
        return (short_text)(bytes_at(end - 8, 8) >> 8 * (SHORT_CELL - cell.length)) << 64 | bytes_at(text, 8);
    if (cell.length >= 4)
        return bytes_at(text, 4) | bytes_at(end - 4, 4) << 8 * (cell.length - 4);
    uint32_t middle = cell.length / 2;
    return cell.length ? bytes_at(text, 1) | bytes_at(text + middle, 1) << 8 * middle |
                             bytes_at(end - 1, 1) << 8 * (cell.length - 1)
                       : 0;
}

/* The lowest bit that is set is the top one of the first space. */
static inline uint64_t find_space(uint64_t bytes)
{
    uint64_t zeroed = bytes ^ 0x2020202020202020;
    return (zeroed - 0x0101010101010101) & ~zeroed & 0x8080808080808080;
}

static inline short_text without_spaces(short_text text)
{
    for (short_text spaces;
         (spaces = (short_text)find_space((uint64_t)(text >> 64)) << 64 | find_space((uint64_t)text));) {
        short_text before = ((spaces & -spaces) >> 7) - 1;
        text = (text & before) | (text >> 8 & ~before);
    }
    return text;
}

static inline uint64_t mix_in(uint64_t hash, short_text letters)
{
    short_text product = (short_text)((uint64_t)letters ^ hash ^ 0x9e3779b97f4a7c15) *
                         ((uint64_t)(letters >> 64) ^ 0xbf58476d1ce4e5b9);
    return mix_u64((uint64_t)product ^ (uint64_t)(product >> 64));
}

/* The letters are hashed SHORT_CELL at a time. Most cells are one such piece. */
uint64_t cell_hash(struct cell cell)
{
    if (cell.length <= SHORT_CELL)
        return mix_in(0, without_spaces(read_short(cell)));
    uint64_t hash = 0;
    char letters[SHORT_CELL] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell.length; i++) {
        if (count == SHORT_CELL) {
            hash = mix_in(hash, read_short((struct cell){letters, count}));
            count = 0;
        }
        letters[count] = cell.text[i];
        count += cell.text[i] != ' ';
    }
    return mix_in(hash, read_short((struct cell){letters, count}));
}

uint32_t cell_split(struct cell cell, struct cell *words, uint32_t most)
{
    uint32_t count = 0;
    while (cell.length && count < most)
        words[count++] = cell_take_word(&cell);
    return count;
}

uint32_t cell_count_words(struct cell cell)
{
    uint32_t count = cell.length > 0;
    for (uint32_t i = 0; i < cell.length; i++)
        count += cell.text[i] == ' ';
    return count;
}

uint32_t cell_count_digits(struct cell cell)
{
    uint32_t digits = 0;
    for (uint32_t i = 0; i < cell.length; i++)
        digits += is_digit(cell.text[i]);
    return digits;
}

bool cell_has_word(struct cell cell, struct cell word)
{
    if (!word.length || word.length > cell.length)
        return false;
    const char *last = cell.text + cell.length - word.length;
    for (const char *at = cell.text; at <= last && (at = memchr(at, *word.text, (size_t)(last - at) + 1));
         at++)
        if ((at == cell.text || at[-1] == ' ') && (at == last || at[word.length] == ' ') &&
            cells_identical((struct cell){at, word.length}, word))
            return true;
    return false;
}

uint32_t cell_number(struct cell cell)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < min_u32(cell.length, 9) && is_digit(cell.text[i]); i++)
        number = number * 10 + (uint32_t)(cell.text[i] - '0');
    return number;
}
