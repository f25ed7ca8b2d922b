#include "common/text/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "common/base/numbers.h"
#include "common/containers/array.h"

void text_list_add(struct text_list *list, const char *text)
{
    array_push(list, memory_copy_text(text, strlen(text)));
}

bool text_list_has(const struct text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], text))
            return true;
    return false;
}

void text_list_free(struct text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    array_free(list);
}

bool text_to_u64(const char *text, uint64_t *number)
{
    *number = 0;
    for (const char *at = text; *at; at++)
        if (!isdigit((unsigned char)*at) || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *at - '0', number))
            return false;
    return *text != '\0';
}

bool text_is_utf8(const char *text, size_t length)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + length;
    for (uint64_t word; end - at >= 8 && (memcpy(&word, at, 8), !(word & 0x8080808080808080));)
        at += 8;
    while (at < end) {
        int32_t code;
        ptrdiff_t width = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &code);
        if (width < 0)
            return false;
        at += width;
    }
    return true;
}

void text_append_repaired(struct buffer *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        int32_t code = 0;
        ptrdiff_t width = utf8proc_iterate((const uint8_t *)text, end - text, &code);
        if (width < 0 || !code) {
            buffer_format(out, "\\x%02x", (unsigned char)*text++);
        } else {
            buffer_append(out, text, (size_t)width);
            text += width;
        }
    }
}

char *text_printable(const char *text, char *out, size_t size)
{
    size_t used = 0;
    while (*text && used + 5 < size) {
        int32_t code;
        ptrdiff_t width = utf8proc_iterate((const uint8_t *)text, -1, &code);
        if (width < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
            used += (size_t)snprintf(out + used, 5, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        memcpy(out + used, text, (size_t)width);
        used += (size_t)width;
        text += width;
    }
    out[used] = '\0';
    return out;
}

struct grouped text_grouped(uint64_t number)
{
    struct grouped grouped = {0};
    char digits[21], *out = grouped.text;
    int length = snprintf(digits, sizeof digits, "%" PRIu64, number);
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return grouped;
}

#define LONGEST_NAME 64

/* Levenshtein distance, blind to case. */
static size_t typing_distance(const char *a, const char *b)
{
    size_t row[LONGEST_NAME + 1], b_length = strnlen(b, LONGEST_NAME);
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_NAME; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = min_size(replaced, min_size(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

struct suggestion text_suggest(const char *typed, const char *const *names, size_t count)
{
    struct suggestion suggestion = {"there is nothing to choose from"};
    const char *nearest = NULL;
    size_t least = min_size(strlen(typed) / 3 + 2, strlen(typed));
    for (size_t i = 0; i < count; i++) {
        size_t distance = typing_distance(typed, names[i]);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    if (nearest) {
        snprintf(suggestion.text, sizeof suggestion.text, "did you mean \"%s\"?", nearest);
        return suggestion;
    }
    for (size_t i = 0, used = 0; i < count && used < sizeof suggestion.text; i++)
        used += (size_t)snprintf(suggestion.text + used, sizeof suggestion.text - used, "%s%s",
                                 i ? ", " : "choose from ", names[i]);
    return suggestion;
}
