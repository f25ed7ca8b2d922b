/* Some records as they came, with the values of their evidence columns only, numbered from 0. A zeroed set is
 * empty. */
#pragma once

#include "common/containers/text_pool.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

struct raw_values {
    struct text_pool
        rows; /* for each, a byte that is 0 if it is deleted, and each value with a NUL after it */
    uint32_t live_count;
};

void raw_values_free(struct raw_values *raw);
/* Empties it, and keeps the memory. */
void raw_values_clear(struct raw_values *raw);

/* The same, but no text stays behind, and the memory is kept only if it is little. */
void raw_values_wipe(struct raw_values *raw);

/* Adds the next record. One with an empty id takes its number and nothing else. The schema's `missing`
 * placeholders become empty values. */
void raw_values_add(struct raw_values *raw, const struct schema *schema, const struct record *record);
/* Adds one of another set's. */
void raw_values_copy(struct raw_values *raw, const struct raw_values *from, uint32_t row);
/* Wipes its text. */
void raw_values_delete(struct raw_values *raw, uint32_t row);

static inline uint32_t raw_values_count(const struct raw_values *raw)
{
    return text_pool_count(&raw->rows);
}

static inline bool raw_values_is_live(const struct raw_values *raw, uint32_t row)
{
    return *text_pool_get(&raw->rows, row);
}

/* Points `values` at those of a live row. They are good until the next row is added. */
void raw_values_get(const struct raw_values *raw, uint32_t row, const char **values, uint32_t column_count);
