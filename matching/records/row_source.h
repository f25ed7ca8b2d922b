/* The raw values of all of a matcher's records. It needs them again whenever a column's role changes.
 *
 * Only the recent ones are in memory. The rest are fetched from where the records are stored. */
#pragma once

#include "common/base/error.h"
#include "matching/records/raw_values.h"

/* Appends `count` records from `first` on to `out`. */
typedef int row_fetcher(void *context, const struct schema *schema, uint32_t first, uint32_t count,
                        struct raw_values *out, struct error *error);

struct row_source {
    const struct schema *schema;
    row_fetcher *fetch; /* NULL if no row is ever dropped */
    void *context;
    struct raw_values recent;
    uint32_t first;          /* the number of the first of them */
    struct raw_values spare; /* empty; kept because fresh memory is slow */
};

void row_source_free(struct row_source *source);

static inline uint32_t row_source_count(const struct row_source *source)
{
    return source->first + raw_values_count(&source->recent);
}

/* Appends `count` records from `first` on to `out`. One that has been deleted may still come whole. */
int row_source_get(const struct row_source *source, uint32_t first, uint32_t count, struct raw_values *out,
                   struct error *error);

/* Wipes the record's text, if it is in memory. */
void row_source_delete(struct row_source *source, uint32_t record);

/* Says that the records before this one can be fetched. */
void row_source_drop_before(struct row_source *source, uint32_t record);
