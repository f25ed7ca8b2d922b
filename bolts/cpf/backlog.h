/* A state's first records, held while their values show which column has the CPFs. They are checked once it
 * is known, so the verdicts are the same as if the column had been named. */
#pragma once

#include "bolts/cpf/finder.h"
#include "common/tuples/frame.h"

#define BACKLOG_MOST_RECORDS 4096

struct backlog {
    struct cpf_finder finder;
    ARRAY(struct buffer) records; /* by number, each as in PART_RECORDS */
};

void backlog_free(struct backlog *backlog);

/* Applies the batch's deletions, and holds its records. */
void backlog_take(struct backlog *backlog, const struct batch *input);

/* Whether later records would change nothing about the choice of the column. */
static inline bool backlog_is_full(const struct backlog *backlog)
{
    return backlog->finder.is_settled || backlog->records.count >= BACKLOG_MOST_RECORDS;
}

/* All the held records as one batch, which the caller frees. A deleted one has an empty id and no values. */
struct batch backlog_as_batch(const struct backlog *backlog);
