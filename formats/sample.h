/* The start of an input's text, from which its dialect is guessed. */
#pragma once

#include "formats/row.h"

/* Room for the longest row, with a little to spare. */
#define SAMPLE_MOST_BYTES (ROW_MOST_BYTES + 4096)

struct sample {
    const char *name; /* of the input, for errors */
    const char *text;
    size_t size;
    bool is_all;   /* the input ends here */
    bool is_final; /* the sample will not grow */
    uint64_t line; /* on which `text` starts */
};

enum sniff_result {
    SNIFF_REFUSED = -1,
    SNIFF_FOUND,
    SNIFF_TOO_EARLY, /* ask again with more text; never the result for a final sample */
};

static inline void sample_pass(struct sample *sample, const struct row *row)
{
    sample->text += row->size;
    sample->size -= row->size;
    sample->line += row->line_count;
}

/* Takes the next whole line, with no cells. False if there is none. */
static inline bool sample_next_line(struct sample *sample, struct row *line)
{
    const char *end = sample->text + sample->size;
    row_begin(line, sample->text);
    if (!sample->size || !row_end(line, find_line_end(sample->text, end), end, sample->is_all))
        return false;
    sample_pass(sample, line);
    return true;
}
