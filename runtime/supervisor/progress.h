/* How a run is doing: on a terminal, a line with a bar that rewrites itself; elsewhere, a plain line now and
 * then. */
#pragma once

#include "runtime/supervisor/run.h"

struct progress {
    bool on_terminal, is_showing;
    double shown_at;
    uint64_t records, input_bytes; /* at that time */
    double rate, byte_rate;        /* smoothed */
};

void progress_start(struct progress *progress, const struct run *run);
/* Call it often; it shows something when that is due. */
void progress_update(struct progress *progress, const struct run *run);
void progress_end(struct progress *progress);
