#include "spout/preview.h"

#include "spout/sources/sources.h"
#include "spout/spool.h"

bool preview_is_whole(const struct input *input)
{
    return input->spool ? spool_has_ended(input->spool) : input->type == &file_source && !input->table.pipe;
}

int preview_each_row(const struct input *input, row_visitor *visit, void *context, struct error *error)
{
    struct reader reader = {0};
    reader_open(&reader, &input->table, input->spool ? spool_supply_so_far : NULL, input->spool);
    reader.rejects_overlong = input->type != &file_source;
    reader.warned_of_quotes = reader.warned_of_order = true;
    int result = reader_skip_header(&reader, error);
    for (enum read_result read; !result && (read = reader_peek(&reader, error)) != READ_END;) {
        if (read == READ_FAILED)
            result = -1;
        if (read == READ_ROW && !(result = visit(context, &reader.row, error)))
            reader_advance(&reader);
    }
    reader_close(&reader);
    return result;
}
