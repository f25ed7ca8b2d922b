/* What the spout's two halves share: spout.c reads the inputs, and requests.c serves a running topology's
 * questions and changes. */
#pragma once

#include "spout/checkpoint.h"
#include "spout/intake.h"
#include "spout/row_limit.h"

struct spout_plan;

/* A position to acknowledge to its source once its batch is committed. */
struct receipt {
    uint64_t batch;
    struct input *input;
    struct position counts;
    char *token;
};

struct spout {
    const struct spout_plan *plan;
    struct store *store;
    struct state state; /* as it will be once everything sent has committed */
    struct intake intake;
    uint32_t replayed, to_replay, covered;
    size_t replay_records; /* in the next batch: as many as seem to fit */
    size_t most_rows;      /* in the batch that is being read */
    size_t current;        /* input */
    struct input *input;   /* that input, once it has been made to seek; otherwise NULL */
    struct checkpoint checkpoint;
    uint64_t bytes_of_earlier_inputs, offset, rows_read;
    uint64_t rows_of_input;
    struct row_tally tally; /* of the earlier inputs */
    ARRAY(struct receipt) receipts;
    uint32_t absent_passed; /* of the plan's ids */
    struct row whole_row;   /* see unchanged.h */
};

/* Notes where the batch's records come from, unless those before them came from there too. */
void spout_note_origin(struct state *state, const char *label, bool is_reference, struct batch *batch);

/* Fails if so many more records could not be numbered. */
int spout_require_room(const struct state *state, size_t records, struct error *error);
