#include "formats/western.h"

#include <ctype.h>
#include <iconv.h>
#include <utf8proc.h>

/* The most bytes past ASCII in a row. "ção" has two; a word in Cyrillic, Greek or Chinese is nothing else. */
#define LONGEST_RUN 3

/* Returns how many bytes it wrote. It stops at any of the five bytes that stand for nothing. */
static size_t convert(const char *text, size_t length, char *room, size_t size)
{
    static iconv_t converter;
    if (!converter)
        converter = iconv_open("UTF-8", "WINDOWS-1252");
    char *out = room;
    iconv(converter, (char **)&text, &length, &out, &size);
    return (size_t)(out - room);
}

/* 0 for a byte that stands for nothing. */
static int32_t code_of(uint8_t byte)
{
    char text[4];
    int32_t code = 0;
    utf8proc_iterate((uint8_t *)text, (ptrdiff_t)convert((char *)&byte, 1, text, sizeof text), &code);
    return code < 0 ? 0 : code;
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

/* Whether a UTF-8 character starts here that is unlikely to be chance: one of three bytes or more, or an
 * accented Latin letter. */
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
    out->size += convert(text, length, buffer_reserve(out, 3 * length), 3 * length);
}
