/* Where the state stands in one input. It is committed with the records that it covers, in NAME:inputs, as
 * the CSV row "input,offset,line,rows,digest,epoch,label,entry". */
#pragma once

#include "redis/state.h"
#include "spout/input.h"

struct bookmark {
    uint32_t input; /* its number in the state */
    char *label;    /* what goes before its ids when they are prefixed */
};

struct bookmark_rules {
    uint64_t first_epoch; /* of this command; a pipe counts as the same only within one command */
    bool rereads;         /* what earlier commands read of a file is read again */
};

/* Opens `reader` where the state left off in `input`: after the rows that it has, if the input still
 * begins with those, and otherwise at the first data row. May give out a new input number, in
 * `state->inputs`. */
int bookmark_open(struct bookmark *bookmark, struct reader *reader, const struct input *input,
                  struct store *store, struct state *state, const struct bookmark_rules *rules,
                  struct error *error);
void bookmark_close(struct bookmark *bookmark);

void bookmark_write(const struct bookmark *bookmark, const struct input *input, struct reader *reader,
                    uint64_t epoch, struct buffer *writes);

/* Whether this command has been reading other bytes under the input's name than those that it has open. */
int bookmark_has_moved_on(const struct input *input, struct store *store, const struct bookmark_rules *rules,
                          bool *has_moved, struct error *error);

/* Tells a stream's feed which entries the state has. */
int bookmark_resume_stream(const struct input *input, struct store *store, struct error *error);
