#include "matching/compare/spelling.h"

#include "common/base/numbers.h"

/* Characters are only tested for equality, so a UTF-8 sequence's bytes side by side serve as its code. */
void spelling_read(struct spelling *spelling, struct cell cell)
{
    uint32_t length = 0;
    uint64_t alphabet = 0;
    for (uint32_t i = 0; i < cell.length; i++) {
        uint32_t letter = (unsigned char)cell.text[i];
        while (letter >= 0xc0 && i + 1 < cell.length && (cell.text[i + 1] & 0xc0) == 0x80)
            letter = letter << 8 | (unsigned char)cell.text[++i];
        spelling->letters[length] = letter;
        length += letter != ' ';
        alphabet |= (uint64_t)(letter != ' ') << letter % 64;
    }
    spelling->length = length;
    spelling->alphabet = alphabet;
}

/* Skips what the two begin with, and tries each edit at the first difference. */
static bool within(const uint32_t *a, uint32_t a_length, const uint32_t *b, uint32_t b_length, unsigned edits)
{
    if (a_length > b_length + edits || b_length > a_length + edits)
        return false;
    for (; a_length && b_length && *a == *b; a++, b++)
        a_length--, b_length--;
    if (!a_length || !b_length)
        return true;
    if (!edits--)
        return false;
    return within(a + 1, a_length - 1, b + 1, b_length - 1, edits) ||
           within(a + 1, a_length - 1, b, b_length, edits) ||
           within(a, a_length, b + 1, b_length - 1, edits) ||
           (a_length > 1 && b_length > 1 && a[0] == b[1] && a[1] == b[0] &&
            within(a + 2, a_length - 2, b + 2, b_length - 2, edits));
}

bool spellings_within(const struct spelling *a, const struct spelling *b, unsigned edits)
{
    /* Each letter that only one of them has takes an edit. */
    return count_bits(a->alphabet & ~b->alphabet) <= edits &&
           count_bits(b->alphabet & ~a->alphabet) <= edits &&
           within(a->letters, a->length, b->letters, b->length, edits);
}

static double jaro_winkler(const struct spelling *a, const struct spelling *b, uint32_t common,
                           uint32_t misplaced)
{
    uint32_t prefix = 0;
    while (prefix < min_u32(4, min_u32(a->length, b->length)) && a->letters[prefix] == b->letters[prefix])
        prefix++;
    double jaro =
        common ? ((double)common / a->length + (double)common / b->length + 1 - misplaced / 2.0 / common) / 3
               : 0;
    return jaro + 0.1 * prefix * (1 - jaro);
}

static uint32_t count_letters_in(const struct spelling *spelling, uint64_t alphabet)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < spelling->length; i++)
        count += alphabet >> spelling->letters[i] % 64 & 1;
    return count;
}

double spellings_jaro_winkler(const struct spelling *a, const struct spelling *b, double least)
{
    if (jaro_winkler(a, b, min_u32(count_letters_in(a, b->alphabet), count_letters_in(b, a->alphabet)), 0) <
        least)
        return 0;
    uint32_t reach = max_u32(max_u32(a->length, b->length) / 2, 1) - 1, common = 0, misplaced = 0;
    uint64_t a_used = 0, b_used = 0;
    for (uint32_t i = 0; i < a->length; i++)
        for (uint32_t j = i > reach ? i - reach : 0; j < min_u32(i + reach + 1, b->length); j++)
            if (a->letters[i] == b->letters[j] && !(b_used >> j & 1)) {
                a_used |= (uint64_t)1 << i;
                b_used |= (uint64_t)1 << j;
                common++;
                break;
            }
    for (; a_used; a_used &= a_used - 1, b_used &= b_used - 1)
        misplaced += a->letters[__builtin_ctzll(a_used)] != b->letters[__builtin_ctzll(b_used)];
    return jaro_winkler(a, b, common, misplaced);
}

bool cells_one_edit_apart(struct cell a, struct cell b)
{
    if (a.length > b.length + 1 || b.length > a.length + 1)
        return false;
    for (; a.length && b.length && *a.text == *b.text; a.text++, b.text++)
        a.length--, b.length--;
    while (a.length && b.length && a.text[a.length - 1] == b.text[b.length - 1])
        a.length--, b.length--;
    return (a.length <= 1 && b.length <= 1) ||
           (a.length == 2 && b.length == 2 && a.text[0] == b.text[1] && a.text[1] == b.text[0]);
}

static bool is_spelt_umlaut(struct cell cell, uint32_t at)
{
    return at && at < cell.length && cell.text[at] == 'e' &&
           (cell.text[at - 1] == 'a' || cell.text[at - 1] == 'o' || cell.text[at - 1] == 'u');
}

bool cells_differ_by_umlauts(struct cell a, struct cell b)
{
    uint32_t i = 0, j = 0;
    while (i < a.length || j < b.length) {
        if (i < a.length && j < b.length && a.text[i] == b.text[j])
            i++, j++;
        else if (is_spelt_umlaut(a, i))
            i++;
        else if (is_spelt_umlaut(b, j))
            j++;
        else
            return false;
    }
    return min_u32(a.length, b.length) >= SHORTEST_WITH_TYPO;
}

bool cells_differ_only_in_digits(struct cell a, struct cell b)
{
    for (uint32_t i = 0, j = 0;; i++, j++) {
        while (i < a.length && is_digit(a.text[i]))
            i++;
        while (j < b.length && is_digit(b.text[j]))
            j++;
        if (i == a.length || j == b.length || a.text[i] != b.text[j])
            return i == a.length && j == b.length;
    }
}
