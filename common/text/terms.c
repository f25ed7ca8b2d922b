#include "common/text/terms.h"

#include <stdbool.h>
#include <utf8proc.h>

#include "common/base/numbers.h"

/* The longest compatibility decomposition in Unicode has 18 code points. */
#define LONGEST_DECOMPOSITION 32
/* Unicode's stream-safe format allows no more marks on one letter. The limit keeps sorting linear. */
#define MOST_MARKS_SORTED 30

/* The marks that people leave out when they type. Others, such as the vowel signs of Indic scripts,
 * are spelling and stay in the term. */
static bool is_accent(int32_t code)
{
    static const int32_t ranges[][2] = {
        {0x0300, 0x036f}, /* Latin, Greek and Cyrillic */
        {0x0591, 0x05c7}, /* Hebrew points */
        {0x0610, 0x0670}, /* Arabic vowel marks */
        {0x1ab0, 0x1aff}, {0x1dc0, 0x1dff}, {0x20d0, 0x20ff}, {0xfe20, 0xfe2f},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

/* Unicode does not decompose these letters, though a keyboard without them gives the plain one. */
static int32_t without_stroke(int32_t code)
{
    static const int32_t plain[][2] = {{0xf8, 'o'}, {0x111, 'd'}, {0x127, 'h'}, {0x131, 'i'}, {0x142, 'l'}};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (code == plain[i][0])
            return plain[i][1];
    return code;
}

static void end_term(struct buffer *out, size_t start)
{
    if (out->size > start && out->bytes[out->size - 1] != ' ')
        buffer_append_byte(out, ' ');
}

/* Marks that sit on different sides of a letter can be typed in either order and look the same. So each goes
 * before the earlier marks of a higher combining class, which is Unicode's canonical order. */
static void append_in_order(struct buffer *out, size_t start, int32_t code)
{
    uint8_t bytes[4];
    size_t width = (size_t)utf8proc_encode_char(code, bytes), end = out->size, at = end;
    buffer_extend(out, width);
    uint8_t *text = (uint8_t *)out->bytes;
    int class = utf8proc_get_property(code)->combining_class;
    for (int passed = 0; class && at > start && passed < MOST_MARKS_SORTED; passed++) {
        size_t earlier = at - 1;
        while ((text[earlier] & 0xc0) == 0x80)
            earlier--;
        utf8proc_iterate(text + earlier, (ptrdiff_t)(at - earlier), &code);
        if (utf8proc_get_property(code)->combining_class <= class)
            break;
        at = earlier;
    }
    memmove(text + at + width, text + at, end - at);
    memcpy(text + at, bytes, width);
}

static void append_folded(struct buffer *out, size_t start, int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    bool is_mark = category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
    if (is_mark && is_accent(code))
        return;
    /* The categories run through the letters, the marks and the numbers in that order. */
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO)
        append_in_order(out, start, without_stroke(code));
    else
        end_term(out, start);
}

static void append_unicode(struct buffer *out, const uint8_t *text, size_t length)
{
    const utf8proc_option_t folding =
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    size_t start = out->size;
    for (const uint8_t *end = text + length; text < end;) {
        int32_t code, folded[LONGEST_DECOMPOSITION];
        ptrdiff_t width = utf8proc_iterate(text, end - text, &code);
        text += width < 0 ? 1 : width;
        ptrdiff_t count =
            utf8proc_decompose_char(width < 0 ? ' ' : code, folded, COUNT_OF(folded), folding, NULL);
        for (ptrdiff_t i = 0; i < count && i < LONGEST_DECOMPOSITION; i++)
            append_folded(out, start, folded[i]);
    }
    end_term(out, start);
}

#define FOLD(c)                                                                                              \
    (char)((c) >= 'A' && (c) <= 'Z'                                   ? (c) + 32                             \
           : ((c) >= 'a' && (c) <= 'z') || ((c) >= '0' && (c) <= '9') ? (c)                                  \
                                                                      : ' ')
#define FOLD_4(c) FOLD(c), FOLD((c) + 1), FOLD((c) + 2), FOLD((c) + 3)
#define FOLD_32(c)                                                                                           \
    FOLD_4(c), FOLD_4((c) + 4), FOLD_4((c) + 8), FOLD_4((c) + 12), FOLD_4((c) + 16), FOLD_4((c) + 20),       \
        FOLD_4((c) + 24), FOLD_4((c) + 28)

/* Folds as if the text were ASCII, with no branch on its content, and starts again if it was not. */
void terms_append(struct buffer *out, const char *text, size_t length)
{
    static const char folded[256] = {FOLD_32(0), FOLD_32(32), FOLD_32(64), FOLD_32(96)};
    char *room = buffer_reserve(out, length + 1);
    size_t used = 0;
    unsigned all_bits = 0, in_term = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        unsigned is_term = folded[byte] != ' ';
        all_bits |= byte;
        room[used] = folded[byte];
        used += is_term | in_term;
        in_term = is_term;
    }
    room[used] = ' ';
    if (all_bits < 0x80)
        out->size += used + in_term;
    else
        append_unicode(out, (const uint8_t *)text, length);
}
