#include "formats/western.h"

#include <ctype.h>
#include <utf8proc.h>

/* "ção" has two accents in a row; words in Cyrillic, Greek or Chinese code pages have nothing else. */
#define LONGEST_RUN 3

/* 0 for the five bytes that stand for nothing. */
static int32_t code_of(uint8_t byte)
{
    static const uint16_t from_0x80[32] = {
        0x20ac, 0,      0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017d, 0,      0,      0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0,      0x017e, 0x0178,
    };
    return byte >= 0x80 && byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

static bool is_latin_letter(uint8_t byte)
{
    return isalpha(byte) || (byte >= 0xc0 && byte != 0xd7 && byte != 0xf7);
}

/* The DOS, Mac and Central European code pages keep letters where Windows-1252 has signs and capitals. */
static bool can_stand_between(uint8_t before, uint8_t byte, uint8_t after)
{
    static const char joiners[] = "\x85\x91\x92\x96\x97\xa0\xad\xb0\xb4\xb7"; /* … ‘ ’ – — space - ° ´ · */
    utf8proc_category_t category = utf8proc_category(code_of(byte));
    if (category == UTF8PROC_CATEGORY_LU)
        return (byte >= 0xc0 && byte != 0xc6) || !islower(before); /* "JoÃo" is common; "JoÆo" is DOS */
    bool is_letter = category == UTF8PROC_CATEGORY_LL || category == UTF8PROC_CATEGORY_LO;
    return is_letter || !is_latin_letter(before) || !is_latin_letter(after) || strchr(joiners, byte);
}

/* Two bytes can be UTF-8 by chance, but hardly the pairs that stand for the accented Latin letters. */
static bool starts_utf8(const uint8_t *bytes, size_t length)
{
    int32_t code;
    ptrdiff_t width = utf8proc_iterate(bytes, (ptrdiff_t)length, &code);
    return width > 2 || (width == 2 && code < 0x180);
}

bool western_is_likely(const char *text, size_t length)
{
    const uint8_t *bytes = (const uint8_t *)text;
    for (size_t i = 0, run = 0; i < length; i++) {
        run = bytes[i] < 0x80 || bytes[i] == 0xa0 ? 0 : run + 1;
        if (run && (run > LONGEST_RUN || !code_of(bytes[i]) || bytes[i] == 0xff ||
                    starts_utf8(bytes + i, length - i) ||
                    !can_stand_between(i ? bytes[i - 1] : 0, bytes[i], i + 1 < length ? bytes[i + 1] : 0)))
            return false;
    }
    return true;
}

void western_append(struct buffer *out, const char *text, size_t length)
{
    uint8_t *room = (uint8_t *)buffer_reserve(out, 3 * length), *at = room;
    for (size_t i = 0; i < length; i++)
        at += utf8proc_encode_char(code_of((uint8_t)text[i]), at);
    out->size += (size_t)(at - room);
}
