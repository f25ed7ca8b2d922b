#include "matching/profile/shapes.h"

#include <math.h>

#include "matching/values/code.h"
#include "matching/values/date.h"
#include "matching/values/script.h"

#define MOST_WORDS 24

static uint32_t shape_if(bool condition, enum shape shape)
{
    return (uint32_t)condition << shape;
}

/* In the pattern, 9 stands for a digit and A for a letter. */
static bool fits(struct cell cell, const char *pattern)
{
    if (cell.length != strlen(pattern))
        return false;
    for (uint32_t i = 0; i < cell.length; i++)
        if (pattern[i] != (is_digit(cell.text[i]) ? '9' : cell.text[i] == ' ' ? ' ' : 'A'))
            return false;
    return true;
}

static bool fits_any(struct cell cell, const char *const *patterns)
{
    while (*patterns && !fits(cell, *patterns))
        patterns++;
    return *patterns;
}

static uint32_t number_shapes(const char *text, struct cell cell, uint32_t digits)
{
    static const char *const postcodes[] = {"9999",     "99999",    "99999 9999", "99999 999", "9999 999",
                                            "9999 AA",  "A9A 9A9",  "A9 9AA",     "A99 9AA",   "AA9 9AA",
                                            "AA99 9AA", "AA9A 9AA", "A9A9A9",     "A99AA",     "A999AA",
                                            "AA99AA",   "AA999AA",  "AA9A9AA",    "9999AA",    NULL};
    static const char *const ids[] = {"999 99 9999", "999 999 999 99", "99 999 999 9999 99", "99999999A",
                                      NULL};
    double number = 0;
    bool is_postcode = fits_any(cell, postcodes),
         is_number = (!is_postcode || cell.length == digits) && number_read(text, &number),
         is_bare = digits == strlen(text);
    bool is_dialled = !text[strspn(text, "0123456789+-(). /")] || strchr(text, '(');
    bool is_id = fits_any(cell, ids) || (is_bare && digits >= 6 && digits != 10);
    const char *point = strrchr(text, '.');
    return shape_if(is_number, SHAPE_NUMBER) | shape_if(is_number && number != floor(number), SHAPE_DECIMAL) |
           shape_if(is_number && fabs(number) <= 180 && point && strlen(point) > 3, SHAPE_COORDINATE) |
           shape_if(is_number && number == floor(number) && number >= 1700 && number <= 2040, SHAPE_YEAR) |
           shape_if(is_dialled && !is_id && digits >= 9 && digits <= 14 && number == floor(number),
                    SHAPE_PHONE) |
           shape_if(is_id, SHAPE_ID_NUMBER) | shape_if(is_postcode, SHAPE_POSTCODE);
}

static uint32_t date_shapes(const char *text)
{
    struct date date;
    enum date_form form = date_read(text, false, &date);
    return shape_if(form, SHAPE_ANY_DATE) | shape_if(form >= DATE_PLAIN, SHAPE_DATE) |
           shape_if(form == DATE_DAY_FIRST, SHAPE_DAY_FIRST) |
           shape_if(form == DATE_MONTH_FIRST, SHAPE_MONTH_FIRST) |
           shape_if(form && date_has_time(text), SHAPE_TIMESTAMP);
}

static bool is_given_name(const struct words *words, struct cell word)
{
    return word.length > 2 &&
           (words_have(words, WORDS_NICKNAMES, word) || words_have(words, WORDS_GIVEN_NAMES, word));
}

static uint32_t name_shapes(const struct words *words, const char *text, struct cell cell)
{
    bool is_title = words_take_phrase(words, WORDS_TITLES, &cell).length;
    struct cell parts[MOST_WORDS];
    uint32_t count = cell_split(cell, parts, MOST_WORDS);
    if (!count)
        return shape_if(is_title, SHAPE_TITLE);
    bool is_short =
        script_name_order(text) == NAME_ONE_LETTER_FAMILY && strlen(text) >= 6 && strlen(text) <= 13;
    bool has_comma = count > 1 && strchr(text, ',');
    return shape_if(count <= 6 && is_given_name(words, parts[has_comma]), SHAPE_GIVEN_NAME) |
           shape_if(count <= 6 && (words_have(words, WORDS_FAMILY_NAMES, parts[0]) ||
                                   words_have(words, WORDS_FAMILY_NAMES, parts[count - 1])),
                    SHAPE_FAMILY_NAME) |
           shape_if(count == 1 && cell.length > 2, SHAPE_NAME_WORD) |
           shape_if(cell.length == 1, SHAPE_INITIAL) |
           shape_if((count >= 2 && count <= 5) || is_short, SHAPE_NAME_WORDS);
}

/* A kind of street stands first or last, or else there is a house number too. */
static bool is_street(const struct words *words, struct cell cell)
{
    struct cell parts[MOST_WORDS];
    uint32_t count = cell_split(cell, parts, MOST_WORDS);
    bool is_numbered = count > 1 && is_digit(*cell.text) && cell_count_digits(cell) * 2 < cell.length;
    for (uint32_t i = 0; i < count && count > 1 && count <= 12; i++)
        if (parts[i].length > 1 && (is_numbered || i + 1 == count || (!i && parts[i].length > 2)) &&
            words_have(words, WORDS_STREET_WORDS, parts[i]))
            return true;
    return (is_numbered && count <= 4) || memmem(cell.text, cell.length, "strasse", strlen("strasse"));
}

static bool is_organisation(const struct words *words, struct cell rest)
{
    while (rest.length) {
        struct cell form = words_take_phrase(words, WORDS_LEGAL_FORMS, &rest);
        if (form.length ? !cell_is(form, "the")
                        : words_have(words, WORDS_ORGANISATION_WORDS, cell_take_word(&rest)))
            return true;
    }
    return false;
}

uint32_t shapes_of(const struct words *words, const char *text, struct cell cell)
{
    uint32_t digits = cell_count_digits(cell), word_count = cell_count_words(cell);
    bool has_letters = digits + word_count - 1 < cell.length;
    const char *at = strchr(text, '@');
    uint32_t shapes = shape_if(!has_letters, SHAPE_DIGITS) | shape_if(!digits, SHAPE_LETTERS) |
                      shape_if(digits * 2 > cell.length || (digits && word_count == 1), SHAPE_CODE);
    if (at && at > text && strchr(at, '.'))
        return shapes | shape_if(true, SHAPE_EMAIL);
    shapes |= digits ? number_shapes(text, cell, digits) | date_shapes(text) : name_shapes(words, text, cell);
    if (!has_letters || word_count > MOST_WORDS)
        return shapes;
    return shapes | shape_if(is_street(words, cell), SHAPE_STREET) |
           shape_if(is_organisation(words, cell), SHAPE_ORGANISATION) |
           shape_if(words_have(words, WORDS_REGIONS, cell), SHAPE_REGION) |
           shape_if(words_have(words, WORDS_SEXES, cell), SHAPE_SEX);
}
