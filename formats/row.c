#include "formats/row.h"

#include <stdarg.h>
#include <stdio.h>

#include "common/base/numbers.h"
#include "common/text/text.h"

/* Line ends are sought in stretches, or a file with one kind would be searched to its end for the other. */
#define STRETCH 512

const char *find_line_end(const char *at, const char *end)
{
    for (; at < end; at += STRETCH) {
        size_t size = min_size(STRETCH, (size_t)(end - at));
        const char *feed = memchr(at, '\n', size),
                   *carriage = memchr(at, '\r', feed ? (size_t)(feed - at) : size);
        if (carriage || feed || size < STRETCH)
            return carriage ? carriage : feed ? feed : end;
    }
    return end;
}

void row_begin(struct row *row, const char *text)
{
    row->text = text;
    row->line_count = 1;
    row->is_untidy = false;
    row->problem = row->place = row->name = NULL;
    row->effect = ROW_ADDS;
    row->successor = NULL;
    row->cells.size = row->starts.count = row->unchanged.count = 0;
}

void row_begin_empty(struct row *row, const char *text, size_t count)
{
    row_begin(row, text);
    memset(array_extend(&row->starts, count), 0, count * sizeof *row->starts.items);
    buffer_append_byte(&row->cells, '\0');
}

bool row_end(struct row *row, const char *line_end, const char *end, bool is_all)
{
    bool carriage = line_end < end && *line_end == '\r';
    if (!is_all && line_end + carriage == end)
        return false;
    row->length = (size_t)(line_end - row->text);
    row->size = row->length + (line_end < end) + (carriage && line_end + 1 < end && line_end[1] == '\n');
    return true;
}

void row_set_cell(struct row *row, uint32_t column, const char *text)
{
    row->starts.items[column] = (uint32_t)row->cells.size;
    buffer_append(&row->cells, text, strlen(text) + 1);
}

void row_set_problem(struct row *row, const char *format, ...)
{
    if (row->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->wording, sizeof row->wording, format, arguments);
    va_end(arguments);
    row->problem = row->wording;
}

void row_set_overlong(struct row *row)
{
    row->problem = NULL;
    row_set_problem(row, "it is longer than the limit of %zu MB; only its start is kept",
                    ROW_MOST_BYTES >> 20);
    row->length = ROW_EXCERPT_BYTES;
}

bool row_check_text(struct row *row)
{
    if (memchr(row->text, '\0', row->length)) {
        row->problem = "it holds a NUL byte";
    } else if (!text_is_utf8(row->text, row->length)) {
        row->problem = "it is not UTF-8 text";
        return false;
    }
    return true;
}

void row_free(struct row *row)
{
    buffer_free(&row->cells);
    array_free(&row->starts);
    array_free(&row->unchanged);
}
