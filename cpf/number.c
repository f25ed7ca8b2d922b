#include "cpf/number.h"

#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "common/base/numbers.h"

#define DIGITS 11
#define ALL_ONES 111111111u
/* Where 000.000.000-00 has its separators. Bit n is set for a separator with n digits after it. */
#define MASK_GAPS (1u << 2 | 1u << 5 | 1u << 8)

/* Each check digit is a weighted sum of the digits before it, modulo 11. */
uint32_t cpf_check_digits(uint32_t base)
{
    uint32_t weighted = 0, plain = 0;
    for (uint32_t weight = 2; weight <= 10; weight++, base /= 10) {
        weighted += base % 10 * weight;
        plain += base % 10;
    }
    uint32_t first = weighted * 10 % 11 % 10;
    return first * 10 + (weighted + plain + first * 2) * 10 % 11 % 10;
}

/* The bytes of the separator at `text`, or 0. Word processors and web pages bring their own spaces,
 * dashes and invisible marks. */
static size_t separator_size(const char *text, size_t length)
{
    if ((unsigned char)*text < 0x80)
        return *text && strchr(".-/,'\" \t\r\n_", *text);
    utf8proc_int32_t code;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, (utf8proc_ssize_t)length, &code);
    if (size < 0)
        return 0;
    utf8proc_category_t kind = utf8proc_category(code);
    bool separates =
        kind == UTF8PROC_CATEGORY_ZS || kind == UTF8PROC_CATEGORY_PD || kind == UTF8PROC_CATEGORY_CF;
    return separates ? (size_t)size : 0;
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

bool cpf_is_placeholder(const char *text, size_t length)
{
    static const char *const placeholders[] = {"NA", "N/A", "NULL", "NaN", "\\N"};
    for (size_t i = 0; i < COUNT_OF(placeholders); i++)
        if (length == strlen(placeholders[i]) && !strncasecmp(text, placeholders[i], length))
            return true;
    return false;
}

static enum cpf_reading read_other_text(const char *text, size_t length)
{
    if (cpf_is_placeholder(text, length))
        return CPF_MISSING;
    bool has_exponent = is_digit(*text) && (memmem(text, length, "E+", 2) || memmem(text, length, "e+", 2));
    return has_exponent ? CPF_ROUNDED : CPF_NOT_DIGITS;
}

/* A column that went through floating point comes back as 11144477735.0. */
static size_t without_zero_fraction(const char *text, size_t length)
{
    if (length < 3 || text[length - 1] != '0' || (text[length - 2] != '.' && text[length - 2] != ','))
        return length;
    for (size_t i = 0; i < length - 2; i++)
        if (!is_digit(text[i]))
            return length;
    return length - 2;
}

/* `gaps` has bit n set for a separator with n digits after it. */
static enum cpf_reading read_number(uint64_t number, size_t digits, uint32_t gaps, uint32_t *base)
{
    if (!digits)
        return CPF_MISSING;
    if (digits > DIGITS)
        return CPF_TOO_MANY_DIGITS;
    /* Lost leading zeros shorten only the first group. If a later group is short, a digit was left out, and
     * padding with zeros would turn that into somebody else's CPF one time in a hundred. */
    if (digits < DIGITS && (gaps & ~(MASK_GAPS | 1u | 1u << digits)))
        return CPF_TOO_FEW_DIGITS;
    uint32_t candidate = (uint32_t)(number / 100);
    if (cpf_check_digits(candidate) != number % 100)
        return digits < DIGITS ? CPF_TOO_FEW_DIGITS : CPF_WRONG_CHECK_DIGITS;
    if (candidate % ALL_ONES == 0)
        return CPF_EQUAL_DIGITS;
    *base = candidate;
    return CPF_VALID;
}

enum cpf_reading cpf_parse(const char *text, size_t length, uint32_t *base)
{
    for (; length && is_blank(*text); length--)
        text++;
    while (length && is_blank(text[length - 1]))
        length--;
    length = without_zero_fraction(text, length);

    uint64_t number = 0;
    uint32_t gaps = 0;
    size_t digits = 0;
    for (size_t at = 0; at < length;) {
        if (is_digit(text[at])) {
            number = number * 10 + (uint64_t)(text[at++] - '0');
            gaps <<= 1;
            digits++;
            continue;
        }
        size_t size = separator_size(text + at, length - at);
        if (!size)
            return read_other_text(text, length);
        gaps |= 1;
        at += size;
    }
    return read_number(number, digits, gaps, base);
}

const char *cpf_reason(enum cpf_reading reading)
{
    static const char *const reasons[CPF_READING_COUNT] = {
        [CPF_VALID] = "",
        [CPF_MISSING] = "",
        [CPF_WRONG_CHECK_DIGITS] = "wrong check digits",
        [CPF_EQUAL_DIGITS] = "eleven equal digits",
        [CPF_TOO_FEW_DIGITS] = "too few digits",
        [CPF_TOO_MANY_DIGITS] = "too many digits",
        [CPF_NOT_DIGITS] = "letters or other signs",
        [CPF_ROUNDED] = "rounded by a spreadsheet",
    };
    return reasons[reading];
}

/* Puts the digits in place of the mask's zeros. */
static struct cpf_text fill_mask(struct cpf_text mask, uint32_t base)
{
    uint64_t number = (uint64_t)base * 100 + cpf_check_digits(base);
    for (size_t at = strlen(mask.text); at--;) {
        if (mask.text[at] != '0')
            continue;
        mask.text[at] = (char)('0' + number % 10);
        number /= 10;
    }
    return mask;
}

struct cpf_text cpf_digits(uint32_t base)
{
    return fill_mask((struct cpf_text){"00000000000"}, base);
}

struct cpf_text cpf_punctuated(uint32_t base)
{
    return fill_mask((struct cpf_text){"000.000.000-00"}, base);
}
