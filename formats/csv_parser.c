#include "formats/csv_parser.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

struct scan {
    const char *at, *end;
    const char *line_end; /* the first at or after `at`, or `end` */
    char separator, quote;
    bool has_escapes, unclosed;
};

static bool is_blank(char byte, char separator)
{
    return (byte == ' ' || byte == '\t') && byte != separator;
}

/* Writes the place of each separator, and returns how many there are. `places` has room for `length` + 1. */
static size_t find_separators(const char *text, uint32_t length, char separator, uint32_t *places)
{
    size_t count = 0;
    uint32_t at = 0;
#ifdef __SSE2__
    for (uint64_t found; length - at >= 16;) {
        uint32_t start = at;
        for (found = 0; length - at >= 16 && at - start < 64; at += 16) {
            __m128i bytes = _mm_loadu_si128((const void *)(text + at));
            found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(separator)))
                     << (at - start);
        }
        for (; found; found &= found - 1)
            places[count++] = start + (uint32_t)__builtin_ctzll(found);
    }
#endif
    for (; at < length; at++) {
        places[count] = at;
        count += text[at] == separator;
    }
    return count;
}

/* Most lines have no quote. They are copied whole and cut in place, with no branch on each byte. */
static void split_plain_line(const char *text, size_t length, char separator, struct row *row)
{
    char *cells = memcpy(buffer_extend(&row->cells, length + 1), text, length);
    uint32_t *bounds = array_reserve(&row->starts, length + 1);
    size_t count = find_separators(text, (uint32_t)length, separator, bounds);
    bounds[count++] = (uint32_t)length;
    for (uint32_t column = 0, next = 0; column < count; column++) {
        uint32_t start = next, stop = bounds[column];
        next = stop + 1;
        while (start < stop && is_blank(text[start], separator))
            start++;
        while (stop > start && is_blank(text[stop - 1], separator))
            stop--;
        cells[stop] = '\0';
        bounds[column] = start;
    }
    row->starts.count = count;
}

/* Copies the text of a quoted cell as far as the next quote, undoing escapes. If that quote closes the cell,
 * it sets `*is_closed` and stops before it. Returns where it stopped. */
static const char *read_stretch(const struct scan *scan, const char *at, struct row *row, bool *is_closed)
{
    const char *quote = memchr(at, scan->quote, (size_t)(scan->end - at)),
               *stop = quote ? quote + 1 : scan->end;
    char *out = buffer_reserve(&row->cells, (size_t)(stop - at));
    for (; at < stop; *out++ = *at++) {
        bool has_next = at + 1 < scan->end;
        if ((*is_closed = *at == scan->quote && !(has_next && at[1] == scan->quote)))
            break;
        if (*at == scan->quote ||
            (*at == '\\' && scan->has_escapes && has_next && (at[1] == scan->quote || at[1] == '\\')))
            at++;
        else if (*at == '\n' || (*at == '\r' && has_next && at[1] != '\n'))
            row->line_count++;
    }
    row->cells.size = (size_t)(out - row->cells.bytes);
    return at;
}

/* From an opening quote to just past the closing one. */
static void read_quoted(struct scan *scan, struct row *row)
{
    const char *at = scan->at + 1;
    for (bool is_closed = false; !is_closed && at < scan->end;)
        at = read_stretch(scan, at, row, &is_closed);
    scan->unclosed = at == scan->end;
    scan->at = at + !scan->unclosed;
    if (scan->at > scan->line_end)
        scan->line_end = find_line_end(scan->at, scan->end);
}

/* Repairs a cell in which text follows what looked like the closing quote. Someone has typed its inner quotes
 * by hand without doubling them, so they are kept as text. If a pair of quotes wraps the whole cell, as in
 * "Cy "The Man" Young" or "5" disk", that pair is dropped. Otherwise, as in "Big" Joe, all stay. */
static void mend_hand_quoting(const char *opening, const char *tail, const char *stop, struct row *row)
{
    const char *inner = tail - 1;
    bool opens_a_word = inner - 1 == opening || inner[-1] == ' ' || inner[-1] == '(';
    bool is_wrapped =
        stop[-1] == *opening && (opens_a_word || !memchr(tail, *opening, (size_t)(stop - 1 - tail)));
    row->is_untidy = true;
    if (is_wrapped) {
        buffer_append(&row->cells, inner, (size_t)(stop - 1 - inner));
    } else {
        row->cells.size = row->starts.items[row->starts.count - 1];
        buffer_append(&row->cells, opening, (size_t)(stop - opening));
    }
}

static void read_cell(struct scan *scan, struct row *row)
{
    array_push(&row->starts, (uint32_t)row->cells.size);
    while (scan->at != scan->line_end && is_blank(*scan->at, scan->separator))
        scan->at++;
    const char *opening = scan->at != scan->line_end && *scan->at == scan->quote ? scan->at : NULL;
    if (opening)
        read_quoted(scan, row);

    const char *start = scan->at, *stop = memchr(start, scan->separator, (size_t)(scan->line_end - start));
    scan->at = stop = stop ? stop : scan->line_end;
    while (stop > start && is_blank(stop[-1], scan->separator))
        stop--;
    if (opening && stop > start)
        mend_hand_quoting(opening, start, stop, row);
    else
        buffer_append(&row->cells, start, (size_t)(stop - start));
    buffer_append_byte(&row->cells, '\0');
}

static bool parse_quoted_row(struct scan scan, bool is_all, struct csv_dialect dialect, struct row *row)
{
    const char *first_line_end = scan.line_end;
    for (read_cell(&scan, row); scan.at < scan.line_end; read_cell(&scan, row))
        scan.at++;

    bool ended = row_end(row, scan.line_end, scan.end, is_all);
    bool overlong = (size_t)(scan.line_end - row->text) > ROW_MOST_BYTES;
    if (!ended && !(overlong && first_line_end < scan.line_end))
        return false;
    bool misshapen = dialect.most_cells && !csv_row_fits(row, dialect);
    if (!scan.unclosed && (row->line_count == 1 || !(overlong || misshapen || row->is_untidy)))
        return true;
    row->problem = "a quote opens and does not close (--quoting none reads quotes as text)";
    row->line_count = 1;
    return row_end(row, first_line_end, scan.end, is_all);
}

bool csv_parse_row(const char *text, size_t size, bool is_all, struct csv_dialect dialect, struct row *row)
{
    struct scan scan = {text,
                        text + size,
                        find_line_end(text, text + size),
                        dialect.separator,
                        .quote = dialect.quoting == QUOTING_SINGLE ? '\'' : '"',
                        .has_escapes = dialect.quoting == QUOTING_BACKSLASH};
    row_begin(row, text);
    if (!row_end(row, scan.line_end, scan.end, is_all))
        return false;
    if (dialect.quoting != QUOTING_NONE && memchr(text, scan.quote, row->length))
        return parse_quoted_row(scan, is_all, dialect, row);
    split_plain_line(text, row->length, dialect.separator, row);
    return true;
}
