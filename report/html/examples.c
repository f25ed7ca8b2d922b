/* Pairs of records, one above the other, with their differences marked. */
#include "common/base/numbers.h"
#include "report/html/parts.h"

#define MOST_CELL_BYTES 300

static bool is_within_character(const char *text, size_t at)
{
    return ((unsigned char)text[at] & 0xc0) == 0x80;
}

void page_write_cell(FILE *out, const char *tag, const char *text, const char *other)
{
    size_t length = strlen(text), other_length = strlen(other), start = 0, end = length;
    while (text[start] && text[start] == other[start])
        start++;
    while (end > start && other_length > start && text[end - 1] == other[other_length - 1])
        end--, other_length--;
    while (is_within_character(text, start))
        start--;
    while (is_within_character(text, end))
        end++;
    size_t shown = min_size(length, MOST_CELL_BYTES);
    while (is_within_character(text, shown))
        shown--;
    start = min_size(start, shown);
    end = min_size(end, shown);

    fprintf(out, "<%s%s>", tag, length || !*other ? "" : " class='empty'");
    markup_bytes(out, text, start);
    if (end > start) {
        fputs("<mark>", out);
        markup_bytes(out, text + start, end - start);
        fputs("</mark>", out);
    }
    markup_bytes(out, text + end, shown - end);
    fprintf(out, "%s</%s>", shown < length ? "…" : "", tag);
}

const char *page_cell_of(const json_t *cells, size_t column)
{
    const char *cell = json_string_value(json_array_get(cells, column));
    return cell ? cell : "";
}

static void write_example(FILE *out, const json_t *columns, const json_t *example)
{
    const json_t *earlier = json_object_get(example, "earlier"), *later = json_object_get(example, "later");
    fputs("<article><h3>", out);
    markup_text(out, page_cell_of(earlier, 0));
    fputs(" <span>and</span> ", out);
    markup_text(out, page_cell_of(later, 0));
    if (json_object_get(example, "score"))
        fprintf(out, " <span>scored</span> %g", real_in(example, "score"));
    fputs("</h3><dl>\n", out);
    size_t column = 1;
    for (size_t shown = 0; column < json_array_size(columns) && shown < PAGE_MOST_CELLS; column++) {
        const char *above = page_cell_of(earlier, column), *below = page_cell_of(later, column);
        if (!*above && !*below)
            continue;
        fputs(strcmp(above, below) ? "<div class='differs'><dt>" : "<div><dt>", out);
        markup_text(out, page_cell_of(columns, column));
        fputs("</dt>", out);
        page_write_cell(out, "dd", above, below);
        page_write_cell(out, "dd", below, above);
        fputs("</div>\n", out);
        shown++;
    }
    if (column < json_array_size(columns))
        fprintf(out, "<div><dt>and %zu more columns</dt></div>", json_array_size(columns) - column);
    fputs("</dl></article>\n", out);
}

bool page_write_examples(FILE *out, const json_t *examples)
{
    static const struct {
        const char *key, *title;
    } kinds[] = {
        {"false_matches", "False matches: the surest pairs that the truth denies"},
        {"misses", "Misses: true pairs that were not found"},
        {"least_certain", "Just matched: the least certain pairs"},
        {"near_misses", "Just missed: the nearest pairs that were left apart"},
    };
    bool has_any = false;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const json_t *list = json_object_get(examples, kinds[kind].key);
        if (!json_array_size(list))
            continue;
        fprintf(out, "<section id='%s' class='examples'><h2>%s</h2>\n", kinds[kind].key, kinds[kind].title);
        for (size_t i = 0; i < json_array_size(list); i++)
            write_example(out, json_object_get(examples, "columns"), json_array_get(list, i));
        fputs("</section>\n", out);
        has_any = true;
    }
    return has_any;
}
