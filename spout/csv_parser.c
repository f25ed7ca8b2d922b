#include "spout/csv_parser.h"

#include "common/numbers.h"
#include "common/text.h"

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

char csv_guess_separator(const char *text, size_t size)
{
    static const char separators[] = {',', ';', '\t'};
    size_t counts[sizeof separators] = {0}, best = 0;
    bool quoted = false;
    for (size_t i = 0; i < size && (quoted || !is_line_end(text[i])); i++) {
        quoted ^= text[i] == '"';
        for (size_t which = 0; which < sizeof separators; which++)
            counts[which] += !quoted && text[i] == separators[which];
    }
    for (size_t which = 1; which < sizeof separators; which++)
        if (counts[which] > counts[best])
            best = which;
    return separators[best];
}

struct scan {
    const char *at, *end;
    const char *line_end; /* the first at or after `at`, or `end` */
    char separator;
    bool unclosed, text_after_quote;
    uint32_t line_count;
};

static const char *find_line_end(const char *at, const char *end)
{
    /* In stretches, or a file with one kind of line end would be searched to its end for the other. */
    enum {
        STRETCH = 512
    };
    for (; at < end; at += STRETCH) {
        size_t size = min_size(STRETCH, (size_t)(end - at));
        const char *feed = memchr(at, '\n', size),
                   *carriage = memchr(at, '\r', feed ? (size_t)(feed - at) : size);
        if (carriage || feed || size < STRETCH)
            return carriage ? carriage : feed ? feed : end;
    }
    return end;
}

static bool is_blank(const struct scan *scan, char byte)
{
    return byte == ' ' || (byte == '\t' && scan->separator != '\t');
}

/* From an opening quote to just past the closing one. */
static void read_quoted(struct scan *scan, struct buffer *cells)
{
    for (const char *start = scan->at + 1;; start = scan->at + 1) {
        const char *quote = memchr(start, '"', (size_t)(scan->end - start));
        scan->unclosed = !quote;
        scan->at = quote ? quote + 1 : scan->end;
        if (!quote)
            break;
        for (const char *at = start; at < quote; at++)
            scan->line_count += *at == '\n' || (*at == '\r' && at[1] != '\n');
        bool doubled = scan->at < scan->end && *scan->at == '"';
        buffer_append(cells, start, (size_t)(quote - start) + doubled);
        if (!doubled)
            break;
    }
    if (scan->at > scan->line_end)
        scan->line_end = find_line_end(scan->at, scan->end);
}

static void read_cell(struct scan *scan, struct row *row)
{
    array_push(&row->starts, (uint32_t)row->cells.size);
    while (scan->at < scan->line_end && is_blank(scan, *scan->at))
        scan->at++;
    bool quoted = scan->at < scan->line_end && *scan->at == '"';
    if (quoted)
        read_quoted(scan, &row->cells);

    const char *start = scan->at, *stop = memchr(start, scan->separator, (size_t)(scan->line_end - start));
    scan->at = stop = stop ? stop : scan->line_end;
    while (stop > start && is_blank(scan, stop[-1]))
        stop--;
    size_t length = (size_t)(stop - start);
    scan->text_after_quote |= quoted && length;
    char *cell = buffer_extend(&row->cells, length + 1);
    memcpy(cell, start, length);
    cell[length] = '\0';
}

/* False if the text stops where a longer line end, or a longer row, may yet come. */
static bool end_row(const char *line_end, const char *end, bool is_all, struct row *row)
{
    bool carriage = line_end < end && *line_end == '\r';
    if (!is_all && line_end + carriage == end)
        return false;
    row->length = (size_t)(line_end - row->text);
    row->size = row->length + (line_end < end) + (carriage && line_end + 1 < end && line_end[1] == '\n');
    return true;
}

bool csv_parse_row(const char *text, size_t size, bool is_all, struct csv_dialect dialect, struct row *row)
{
    const char *first_line_end = find_line_end(text, text + size);
    struct scan scan = {text, text + size, first_line_end, dialect.separator, .line_count = 1};
    row->text = text;
    row->problem = NULL;
    row->cells.size = row->starts.count = 0;
    for (read_cell(&scan, row); scan.at < scan.line_end; read_cell(&scan, row))
        scan.at++;
    row->line_count = scan.line_count;

    bool ended = end_row(scan.line_end, scan.end, is_all, row);
    bool overlong = (size_t)(scan.line_end - text) > ROW_MOST_BYTES;
    if (!ended && !(overlong && first_line_end < scan.line_end))
        return false;
    bool misshapen = dialect.column_count && (row->starts.count < dialect.column_count ||
                                              row_filled_width(row) > dialect.column_count);
    if (scan.unclosed || (scan.line_count > 1 && (overlong || misshapen || scan.text_after_quote))) {
        row->problem = "a quote opens and does not close";
        row->line_count = 1;
        return end_row(first_line_end, scan.end, is_all, row);
    }
    if (memchr(text, '\0', row->length))
        row->problem = "it holds a NUL byte";
    else if (!text_is_utf8(text, row->length))
        row->problem = "it is not UTF-8 text";
    return true;
}
