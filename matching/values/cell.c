#include "matching/values/cell.h"

#include "common/base/numbers.h"
#include "common/text/terms.h"
#include "matching/values/script.h"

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

/* FNV-1a, which can skip a byte where a block hash would need a copy. */
uint64_t cell_hash(struct cell cell)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (uint32_t i = 0; i < cell.length; i++)
        hash = cell.text[i] == ' ' ? hash : (hash ^ (unsigned char)cell.text[i]) * 0x100000001b3;
    return mix_u64(hash);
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
    while (cell.length)
        if (cells_identical(cell_take_word(&cell), word))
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

uint32_t cell_join_letters(struct cell cell, char *letters)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell.length; i++) {
        letters[count] = cell.text[i];
        count += cell.text[i] != ' ';
    }
    return count;
}
