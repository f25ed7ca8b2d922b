/* Any bytes as an input file: decoding, the guesses at its form, and the reader's promises about each row. */
#include "spout/reader.h"
#include "tests/fuzz/fuzz.h"

static void check_row(const struct row *row, const struct text_list *columns)
{
    assert(row->size && row->line_count);
    if (row->problem) {
        assert(text_is_utf8(row->problem, strlen(row->problem)));
        return;
    }
    assert(row->starts.count >= columns->count && row_filled_width(row) <= columns->count);
    for (size_t column = 0; column < columns->count; column++)
        assert(text_is_utf8(row_cell(row, column), strlen(row_cell(row, column))));
}

static void check_input(const struct input *input)
{
    assert(input->columns.count);
    for (size_t column = 0; column < input->columns.count; column++) {
        const char *name = input->columns.items[column];
        assert(text_is_utf8(name, strlen(name)));
        assert(!text_list_has(&(struct text_list){.items = input->columns.items, .count = column}, name));
    }
    json_t *form = input_to_json(input);
    assert(form);
    json_decref(form);

    struct error error;
    struct reader reader;
    reader_open(&reader, input);
    if (!reader_skip_header(&reader, &error))
        for (; reader_peek(&reader, &error) == READ_ROW; reader_advance(&reader))
            check_row(&reader.row, &input->columns);
    reader_close(&reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct input input;
    struct reading reading = {
        .no_header = size % 8 == 1, .pad_rows = size % 8 == 2, .header_line = size % 8 == 3 ? 2 : 0};
    if (!input_open(&input, fuzz_file(data, size), &reading, &error))
        check_input(&input);
    input_close(&input);
    return 0;
}
