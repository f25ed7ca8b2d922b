/* Where the state stands in one input. It is committed with the records that it covers, in NAME:inputs, as
 * the CSV row "input,offset,line,rows,digest,epoch,label". */
#pragma once

#include "redis/state.h"
#include "spout/reader.h"

struct bookmark {
    uint32_t input; /* its number in the state */
    char *label;    /* what goes before its ids when they are prefixed */
};

/* Opens `reader` where the state left off in `input`: after the rows that it has, if the input still
 * begins with those, and otherwise at the first data row. A pipe counts as the same only within one
 * command, whose first epoch is `first_epoch`. May give out a new input number, in `state->inputs`. */
int bookmark_open(struct bookmark *bookmark, struct reader *reader, const struct input *input,
                  struct store *store, struct state *state, uint64_t first_epoch, struct error *error);
void bookmark_close(struct bookmark *bookmark);

void bookmark_write(const struct bookmark *bookmark, struct reader *reader, uint64_t epoch,
                    struct buffer *writes);
