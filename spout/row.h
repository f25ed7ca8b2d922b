/* One row of an input, as a parser leaves it. */
#pragma once

#include "common/array.h"
#include "common/buffer.h"

#define ROW_MOST_BYTES ((size_t)4 << 20)

struct row {
    const char *text; /* as it stands in the input, without its line end */
    size_t length;
    size_t size;         /* with the line end */
    uint32_t line_count; /* more than 1 where a quoted cell holds line ends */
    const char *problem; /* why it cannot be read, or NULL */
    struct buffer cells; /* each with a NUL after it */
    u32_array starts;    /* of each cell in `cells` */
};

static inline const char *row_cell(const struct row *row, size_t column)
{
    return row->cells.bytes + row->starts.items[column];
}

/* How many cells there are up to the last that is not empty. */
static inline size_t row_filled_width(const struct row *row)
{
    size_t width = row->starts.count;
    while (width && !*row_cell(row, width - 1))
        width--;
    return width;
}

static inline void row_free(struct row *row)
{
    buffer_free(&row->cells);
    array_free(&row->starts);
}
