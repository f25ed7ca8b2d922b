#include "matching/values/cell.h"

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

static inline uint64_t bytes_at(const char *text, size_t size)
{
    uint64_t bytes = 0;
    memcpy(&bytes, text, size);
    return bytes;
}

static inline bool has_space_among(uint64_t bytes)
{
    uint64_t zeroed = bytes ^ 0x2020202020202020;
    return (zeroed - 0x0101010101010101) & ~zeroed & 0x8080808080808080;
}

/* Reads up to SHORT_CELL bytes into two numbers, which overlap where there are fewer. */
static inline void read_short(struct cell cell, uint64_t halves[2])
{
    const char *text = cell.text, *end = text + cell.length;
    if (cell.length >= 8) {
        halves[0] = bytes_at(text, 8);
        halves[1] = bytes_at(end - 8, 8);
    } else if (cell.length >= 4) {
        halves[0] = bytes_at(text, 4);
        halves[1] = bytes_at(end - 4, 4);
    } else {
        halves[0] = cell.length ? bytes_at(text, 1) | bytes_at(text + cell.length / 2, 1) << 8 : 0;
        halves[1] = cell.length ? bytes_at(end - 1, 1) : 0;
    }
}

static inline uint64_t mix_in(uint64_t hash, const uint64_t halves[2], uint32_t length)
{
    return mix_u64((halves[0] ^ hash) * 0x9e3779b97f4a7c15 + mix_u64(halves[1] + ((uint64_t)length << 59)));
}

/* The letters are hashed SHORT_CELL at a time. Most cells are one such piece, with no space to take out. */
uint64_t cell_hash(struct cell cell)
{
    uint64_t hash = 0, halves[2];
    if (cell.length <= SHORT_CELL) {
        read_short(cell, halves);
        if (!has_space_among(halves[0]) && !has_space_among(halves[1]))
            return mix_in(hash, halves, cell.length);
    }
    char letters[SHORT_CELL] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell.length; i++) {
        if (count == SHORT_CELL) {
            read_short((struct cell){letters, count}, halves);
            hash = mix_in(hash, halves, count);
            count = 0;
        }
        letters[count] = cell.text[i];
        count += cell.text[i] != ' ';
    }
    read_short((struct cell){letters, count}, halves);
    return mix_in(hash, halves, count);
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
