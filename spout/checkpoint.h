/* Where the state stands in one input. It is committed with the records that it covers, in NAME:inputs, as
 * the CSV row "input,offset,line,rows,digest,epoch,label,token". */
#pragma once

#include "redis/state.h"
#include "spout/source.h"

struct checkpoint {
    uint32_t input;       /* its number in the state */
    char *label;          /* what goes before its ids when they are prefixed */
    uint64_t rejected;    /* rows before the committed position */
    char *rejected_field; /* of NAME:meta, which holds that count */
};

/* Has the input seek to where the state left off in it. An input that the state does not know is given the
 * next number, from `state->inputs`. `first_epoch` is that in which this command began. It may return
 * SEEK_LATER, as the source does. */
int checkpoint_open(struct checkpoint *checkpoint, struct input *input, struct store *store,
                    struct state *state, uint64_t first_epoch, struct error *error);
void checkpoint_close(struct checkpoint *checkpoint);

void checkpoint_write(struct checkpoint *checkpoint, const struct input *input,
                      const struct source_position *position, uint64_t rejected, uint64_t epoch,
                      struct buffer *writes);
/* Notes that the records have changed by other means than reading an input. */
void checkpoint_write_erasure(struct buffer *writes);
