/* The limit that `max_rejects` sets: "20" rows, or "0.5%" of the rows. */
#pragma once

#include <stdint.h>

#include "common/base/error.h"

/* Of a command's inputs, each from its start: so it includes rows that an earlier run has read. */
struct row_tally {
    uint64_t rows, rejected;
};

int rejects_check_option(const char *limit, struct error *error);

/* Fails if the tally is past the limit, which may be NULL. `folder` holds the results. */
int rejects_enforce(const char *limit, struct row_tally tally, const char *folder, struct error *error);
