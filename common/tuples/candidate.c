#include "common/tuples/candidate.h"

#include <inttypes.h>

int match_best_first(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    if (x->later != y->later)
        return x->later > y->later ? 1 : -1;
    if (x->score != y->score)
        return x->score < y->score ? 1 : -1;
    if (x->similarity != y->similarity)
        return x->similarity < y->similarity ? 1 : -1;
    return (x->earlier > y->earlier) - (x->earlier < y->earlier);
}

void candidate_append_reason(struct buffer *lines, const struct match *pair, const char *reason)
{
    buffer_format(lines, "%" PRIu64 " ", pair_key(pair->earlier, pair->later));
    size_t start = lines->size;
    buffer_append_text(lines, reason);
    for (size_t at = start; at < lines->size; at++) /* a column's name may have a line break */
        if (lines->bytes[at] == '\n')
            lines->bytes[at] = ' ';
    buffer_append_byte(lines, '\n');
}

struct line {
    uint64_t key;
    const char *text;
};

static int by_key(const void *a, const void *b)
{
    uint64_t x = ((const struct line *)a)->key, y = ((const struct line *)b)->key;
    return (x > y) - (x < y);
}

void candidates_find_reasons(struct buffer *lines, const struct match *pairs, size_t count,
                             struct buffer *reasons)
{
    ARRAY(struct line) sorted = {0};
    char *rest = buffer_text(lines);
    for (char *text; (text = strsep(&rest, "\n")) && *text;) {
        uint64_t key = strtoull(text, &text, 10);
        array_push(&sorted, {key, text + (*text == ' ')});
    }
    array_sort(&sorted, by_key);
    for (size_t i = 0; i < count; i++) {
        struct line wanted = {pair_key(pairs[i].earlier, pairs[i].later), ""};
        const struct line *found =
            sorted.count ? bsearch(&wanted, sorted.items, sorted.count, sizeof wanted, by_key) : NULL;
        buffer_append_text(reasons, (found ? found : &wanted)->text);
        buffer_append_byte(reasons, '\0');
    }
    array_free(&sorted);
}
