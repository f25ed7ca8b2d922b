#include "server/search_query.h"

#include "common/base/numbers.h"
#include "common/text/terms.h"
#include "matching/compare/spelling.h"

#define DIGITS "0123456789"
#define SHORTEST_PHONE 7 /* digits, without the country and the area */
#define MOST_PREFIX_DIGITS 6

static bool is_number(const char *word, size_t length)
{
    return strspn(word, DIGITS) == length;
}

void search_query_open(struct search_query *query, const char *text)
{
    struct buffer terms = {0};
    *query = (struct search_query){0};
    terms_append(&terms, text, strlen(text));
    char *rest = buffer_text(&terms);
    for (const char *word; (word = strsep(&rest, " "));) {
        if (is_number(word, strlen(word)))
            buffer_append_text(&query->phone, word + (query->phone.size ? 0 : strspn(word, "0")));
        if (*word && !text_list_has(&query->words, word))
            text_list_add(&query->words, word);
    }
    if (query->phone.size < SHORTEST_PHONE)
        query->phone.size = 0;
    (void)buffer_text(&query->phone); /* ends it with a NUL */
    buffer_free(&terms);
}

void search_query_close(struct search_query *query)
{
    text_list_free(&query->words);
    buffer_free(&query->phone);
}

/* Appends the numbers that stand between these two places as one word. */
static void append_joined(struct buffer *words, size_t first, size_t end)
{
    for (size_t at = first; at < end; at++)
        if (words->bytes[at] != ' ')
            buffer_append_byte(words, words->bytes[at]);
    buffer_append_byte(words, ' ');
}

void search_words_append(struct buffer *words, const char *value)
{
    size_t at = words->size, first = at, numbers = 0;
    terms_append(words, value, strlen(value));
    for (size_t end = words->size, length; at <= end; at += length + 1) {
        const char *word = buffer_text(words) + at;
        length = at < end ? strcspn(word, " ") : 0;
        if (length && is_number(word, length)) {
            first = numbers++ ? first : at;
            continue;
        }
        if (numbers > 1 && at - first - numbers >= SHORTEST_PHONE)
            append_joined(words, first, at);
        numbers = 0;
    }
}

/* Either number may lack the other's country code, area code or leading zero. */
static bool has_phone(const struct buffer *phone, const char *words)
{
    const char *last = phone->bytes + phone->size - SHORTEST_PHONE;
    for (const char *found = words; (found = strstr(found, last)); found++) {
        const char *own = found, *asked = last;
        for (; own > words && asked > phone->bytes && own[-1] == asked[-1]; own--)
            asked--;
        while (own > words && own[-1] == '0')
            own--;
        bool is_whole = (own == words || own[-1] == ' ') && found[SHORTEST_PHONE] == ' ';
        if (asked == phone->bytes || (is_whole && asked - phone->bytes <= MOST_PREFIX_DIGITS))
            return true;
    }
    return false;
}

static bool has_misspelt(const char *words, const char *asked)
{
    struct cell word = cell_of_text(asked);
    if (word.length + 1 < SHORTEST_WITH_TYPO || strpbrk(asked, DIGITS))
        return false;
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        struct cell own = {words, (uint32_t)(end - words)};
        if (own.length + 1 - word.length <= 2 && max_u32(own.length, word.length) >= SHORTEST_WITH_TYPO &&
            cells_one_edit_apart(own, word))
            return true;
    }
    return false;
}

bool search_query_fits(const struct search_query *query, const char *words, bool forgives)
{
    for (size_t i = 0; i < query->words.count; i++) {
        const char *word = query->words.items[i];
        if (!strstr(words, word) && !(forgives && has_misspelt(words, word)) &&
            !(query->phone.size && is_number(word, strlen(word)) && has_phone(&query->phone, words)))
            return false;
    }
    return true;
}
