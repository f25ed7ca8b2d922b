/* Any bytes as an input file: decoding, the guesses at its dialect, and the reader's promises about each row.
 */
#include "formats/reader.h"
#include "tests/fuzz/fuzz.h"

static int check_row(void *context, const struct row *row, struct error *error)
{
    (void)error;
    const struct text_list *columns = context;
    assert(row->size && row->line_count);
    if (row->problem) {
        assert(text_is_utf8(row->problem, strlen(row->problem)));
        return 0;
    }
    assert(row->starts.count >= columns->count && row_filled_width(row) <= columns->count);
    for (size_t column = 0; column < columns->count; column++)
        assert(text_is_utf8(row_cell(row, column), strlen(row_cell(row, column))));
    return 0;
}

static void check_input(struct table *input)
{
    assert(input->columns.count);
    for (size_t column = 0; column < input->columns.count; column++) {
        const char *name = input->columns.items[column];
        assert(text_is_utf8(name, strlen(name)));
        assert(!text_list_has(&(struct text_list){.items = input->columns.items, .count = column}, name));
    }
    json_t *json = dialect_to_json(&input->dialect, input->name);
    assert(json);
    json_decref(json);

    struct error error;
    reader_each_row(input, check_row, NULL, &input->columns, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct table input;
    struct reading reading = {
        .no_header = size % 8 == 1, .pad_rows = size % 8 == 2, .header_line = size % 8 == 3 ? 2 : 0};
    if (!table_open(&input, fuzz_file(data, size), &reading, &error))
        check_input(&input);
    table_close(&input);
    return 0;
}
