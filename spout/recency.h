/* When each record was written, by the column of --newest, so that a row which comes late does not replace a
 * newer one. A deleted record's time is kept by forgotten.h. Zeroed, it has no time column. */
#pragma once

#include "common/tuples/record.h"
#include "spout/id_table.h"
#include "spout/settings.h"

/* A date such as 03/04/2024 is read both ways. The source's other records tell which is meant. */
struct written_at {
    double day_first, month_first; /* -INFINITY if the cell holds no time */
    int month_first_vote;          /* 1 or -1 if only one way makes a date; otherwise 0 */
};

typedef struct written_at time_reader(const char *cell);

struct recency {
    time_reader *read; /* NULL without a time column */
    uint32_t field;
    const struct spout_settings *spout;
    ARRAY(struct written_at) times; /* of each id's record, by its place in the id table */
    ARRAY(int64_t) votes;           /* summed over the records of each of the spout's list of sources */
};

void recency_free(struct recency *recency);

/* For a holder that has just been given the record, and for one that is about to lose its own. */
void recency_add(struct recency *recency, const struct id_table *ids, const struct id_holder *holder,
                 const struct record *record);
void recency_remove(struct recency *recency, const struct id_table *ids, const struct id_holder *holder);

/* These two need a time column. The holder must have a record. */
struct written_at recency_of(const struct recency *recency, const struct id_table *ids,
                             const struct id_holder *holder);
/* Whether `record` was written before `other`. If either has no time, or `other` alone lies in the future, it
 * was not. */
bool recency_is_before(struct recency *recency, const struct record *record, struct written_at other);
