/* The CSV parser: a row that it gives from a part of the text is the row that it gives from all of it. */
#include "formats/csv_parser.h"
#include "tests/fuzz/fuzz.h"

static void check_same(const struct row *early, const struct row *row)
{
    assert(early->size == row->size && early->line_count == row->line_count &&
           !early->problem == !row->problem);
    assert(early->starts.count == row->starts.count);
    for (size_t column = 0; column < row->starts.count; column++)
        assert(!strcmp(row_cell(early, column), row_cell(row, column)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    size_t width = data[0] >> 4 & 3, overrun = data[0] >> 6;
    struct csv_dialect dialect = {",;\t "[data[0] & 3], data[0] >> 2 & 3, width, width};
    struct row row = {0}, early = {0};
    for (size_t at = 1; at < size; at += row.size) {
        const char *text = (const char *)data + at;
        bool is_parsed = csv_parse_row(text, size - at, true, dialect, &row);
        assert(is_parsed && row.size && row.size <= size - at && row.length <= row.size);
        size_t part = row.length + overrun;
        if (part && part <= size - at && csv_parse_row(text, part, false, dialect, &early))
            check_same(&early, &row);
    }
    row_free(&row);
    row_free(&early);
    return 0;
}
