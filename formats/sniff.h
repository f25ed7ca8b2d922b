/* Tells an input's form and columns from its start, or refuses it. */
#pragma once

#include "formats/dialect.h"

/* Room for the longest row, with a little to spare. */
#define SAMPLE_MOST_BYTES (ROW_MOST_BYTES + 4096)

/* The start of an input, after the decoder. */
struct sample {
    const char *name;
    const char *text;
    size_t size;
    bool is_all;   /* the input ends here */
    bool is_final; /* the sample will not grow */
    uint64_t line; /* on which `text` starts */
};

enum sniff_result {
    SNIFF_REFUSED = -1,
    SNIFF_FOUND,
    SNIFF_TOO_EARLY, /* never for a final sample */
};

/* `form` comes with what the decoder found, and otherwise zeroed, as is `columns`. Free both whatever the
 * result. */
enum sniff_result sniff(struct sample sample, const struct reading *reading, struct form *form,
                        struct text_list *columns, struct error *error);

/* For the parts of the sniffer. */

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
