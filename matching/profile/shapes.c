#include "matching/profile/shapes.h"

#include <math.h>

#include "matching/facts/catalogue.h"
#include "matching/values/code.h"
#include "matching/values/date.h"
#include "matching/values/script.h"

#define MOST_WORDS 24

static uint32_t shape_if(bool condition, enum shape shape)
{
    return (uint32_t)condition << shape;
}

static bool fits(struct cell cell, const char *pattern)
{
    uint32_t i = 0;
    while (i < cell.length && pattern[i] == (is_digit(cell.text[i]) ? '9' : cell.text[i] == ' ' ? ' ' : 'A'))
        i++;
    return i == cell.length && !pattern[i];
}

bool sampled_fits(const struct sampled_value *value, const char *const *patterns)
{
    while (value->digits && *patterns && !fits(value->cell, *patterns))
        patterns++;
    return value->digits && *patterns;
}

/* A postcode such as "1234 AB" is no number with a unit. */
static uint32_t number_shapes(const struct sampled_value *value)
{
    double number = 0;
    if ((value->cell.length != value->digits && postcode_role.looks_like(value)) ||
        !number_read(value->text, &number))
        return 0;
    const char *point = strrchr(value->text, '.');
    return shape_if(true, SHAPE_NUMBER) | shape_if(number != floor(number), SHAPE_DECIMAL) |
           shape_if(fabs(number) <= 180 && point && strlen(point) > 3, SHAPE_COORDINATE) |
           shape_if(number == floor(number) && number >= 1700 && number <= 2040, SHAPE_YEAR);
}

static uint32_t date_shapes(const char *text)
{
    struct date date;
    enum date_form form = date_read(text, false, &date);
    return shape_if(form, SHAPE_ANY_DATE) | shape_if(date_is_whole(form), SHAPE_DATE) |
           shape_if(form == DATE_DAY_FIRST, SHAPE_DAY_FIRST) |
           shape_if(form == DATE_MONTH_FIRST, SHAPE_MONTH_FIRST) |
           shape_if(form && date_has_time(text), SHAPE_TIMESTAMP);
}

static uint32_t name_shapes(const struct sampled_value *value)
{
    struct cell rest = value->cell;
    words_take_phrase(value->words, WORDS_TITLES, &rest);
    uint32_t count = cell_count_words(rest);
    size_t length = strlen(value->text);
    bool is_short =
        count && script_name_order(value->text) == NAME_ONE_LETTER_FAMILY && length >= 6 && length <= 13;
    return shape_if(count == 1 && rest.length > 2, SHAPE_NAME_WORD) |
           shape_if(rest.length == 1, SHAPE_INITIAL) |
           shape_if((count >= 2 && count <= 5) || is_short, SHAPE_NAME_WORDS);
}

struct sampled_value sampled_value_of(const struct words *words, const char *text, struct cell cell)
{
    struct sampled_value value = {
        .text = text, .cell = cell, .digits = cell_count_digits(cell), .words = words};
    uint32_t word_count = cell_count_words(cell);
    bool has_letters = value.digits + word_count - 1 < cell.length;
    value.shapes = shape_if(!has_letters, SHAPE_DIGITS) | shape_if(!value.digits, SHAPE_LETTERS) |
                   shape_if(value.digits * 2 > cell.length || (value.digits && word_count == 1), SHAPE_CODE);
    if (!email_role.looks_like(&value))
        value.shapes |= shape_if(has_letters && word_count <= MOST_WORDS, SHAPE_PHRASE) |
                        (value.digits ? number_shapes(&value) | date_shapes(text) : name_shapes(&value));
    return value;
}
