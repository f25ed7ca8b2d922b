/* A limit as `max_rejects` and `max_deletes` take it: "20" rows, or "0.5%" of the rows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/error.h"

int row_limit_check(const char *limit, struct error *error);
bool row_limit_allows(const char *limit, uint64_t count, uint64_t out_of);

/* Of a command's inputs, each from its start: so it includes rows that an earlier run has read. */
struct row_tally {
    uint64_t rows, rejected;
};

/* Fails if the tally is past the limit, which may be NULL. `folder` holds the results. */
int rejects_enforce(const char *limit, struct row_tally tally, const char *folder, struct error *error);
