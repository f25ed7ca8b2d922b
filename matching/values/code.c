#include "matching/values/code.h"

#include <stdlib.h>

#include "common/base/numbers.h"

#define SHORTEST_FILLER 5

bool is_float_of_integer(const char *text)
{
    const char *end = text;
    while (is_digit(*end))
        end++;
    return end > text && (*end == '.' || *end == ',') && end[1] == '0' && !end[2];
}

void code_append(struct buffer *out, const char *text, struct cell folded)
{
    if (is_float_of_integer(text))
        folded = cell_first_word(folded);
    while (folded.length > 1 && (*folded.text == '0' || *folded.text == ' '))
        folded = (struct cell){folded.text + 1, folded.length - 1};
    cell_append_joined(out, folded);
}

void code_read(struct buffer *out, const char *text, struct cell folded)
{
    if (!out->size && !digits_are_filler(folded) && !cell_is(folded, "0"))
        code_append(out, text, folded);
}

bool number_read(const char *text, double *number)
{
    size_t before = strcspn(text, "-0123456789"), length = strspn(text + before, "-0123456789.,"), count = 0;
    const char *start = text + before, *point = NULL;
    char plain[32];
    if (before > 4 || !length || length >= sizeof plain || strlen(start + length) > 8 ||
        strpbrk(start + length, "0123456789") || memchr(start + 1, '-', length - 1))
        return false;
    for (const char *at = start; at < start + length; at++)
        point = *at == '.' || *at == ',' ? at : point;
    /* A last separator that stands earlier too, or a lone comma before three digits, groups thousands. */
    if (point && (memchr(start, *point, (size_t)(point - start)) ||
                  (*point == ',' && start + length - point == 4 && !memchr(start, '.', length))))
        point = NULL;
    for (const char *at = start; at < start + length; at++)
        if (at == point || (*at != '.' && *at != ','))
            plain[count++] = (char)(at == point ? '.' : *at);
    plain[count] = '\0';
    char *end;
    *number = strtod(plain, &end);
    return end > plain;
}

void number_append(struct buffer *out, double number)
{
    buffer_format(out, "%s%.10g", out->size ? " " : "", number);
}

double number_of_cell(struct cell word)
{
    char text[32] = {0};
    memcpy(text, word.text, min_size(word.length, sizeof text - 1));
    return strtod(text, NULL);
}

bool digits_are_filler(struct cell cell)
{
    uint32_t count = 0, repeats = 0, steps = 0;
    char previous = 0;
    for (uint32_t i = 0; i < cell.length; i++) {
        char digit = cell.text[i];
        if (digit == ' ')
            continue;
        if (!is_digit(digit))
            return false;
        count++;
        repeats += digit == previous;
        steps += digit == '0' + (char)(count % 10);
        previous = digit;
    }
    return count >= SHORTEST_FILLER && (repeats + 1 == count || (steps == count && count >= 8));
}
