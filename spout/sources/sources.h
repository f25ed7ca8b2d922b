#pragma once

#include "spout/source.h"

/* Where rows have no ids, a single one that equals an earlier row is a duplicate to be found. This many are
 * taken for the same data, sent again. */
#define FEWEST_ROWS_SENT_AGAIN 2

/* A path is opened as a file, and becomes one of the other two if it is a pipe or is to be followed. */
extern const struct source_type file_source, pipe_source, followed_source;
extern const struct source_type redis_stream_source, kafka_source;

/* Other inputs may have changed the source since a full one was last read. */
static inline bool input_rereads(const struct input *input)
{
    return input->context.settings->reread || input_is_full(input);
}

/* The file source's functions, for any source that reads text through the input's `reader`. */
enum read_result file_poll(struct input *input, const struct row **row, struct error *error);
void file_advance(struct input *input);
struct source_position file_position(struct input *input);
/* The text comes from `supply`, which is given the input; with NULL, straight from the file. */
int file_resume(struct input *input, text_supplier *supply, const struct source_position *position,
                bool *same, struct error *error);
int file_seek_with(struct input *input, text_supplier *supply, const struct resumption *from, bool *same,
                   struct error *error);
