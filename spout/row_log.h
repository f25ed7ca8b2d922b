/* Says in the log which rows are set aside, as it happens. A flood of them gives a few lines and a count. */
#pragma once

#include "spout/source.h"

/* Set the first two, and leave the rest zeroed. */
struct row_log {
    const char *fate;    /* as in "row rejected" */
    const char *way_out; /* after the count */
    double began_at;     /* the period in hand */
    uint64_t rows;       /* in that period */
};

void row_log_note(struct row_log *log, const struct input *input, const struct row *row, const char *reason);

/* Logs how many rows it has not named, if their period is over or `is_ending`. */
void row_log_flush(struct row_log *log, bool is_ending);
