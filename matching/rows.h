/* The records as they came, with the values of their evidence columns only. They are kept so that they can be
 * read again when the columns' roles change. A zeroed set of rows is empty. */
#pragma once

#include "common/containers/text_pool.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

struct rows {
    struct text_pool texts; /* for each record, its values with a NUL after each but the last */
    u32_array inputs;       /* which input each came from, perhaps with ROW_ELSEWHERE; or ROW_DELETED */
    u32_array stretches;    /* the first record of each run of records from one input */
    uint32_t live_count, last_input;
    uint32_t held_count; /* of the live ones, those that are not elsewhere */
};

#define ROW_DELETED UINT32_MAX
#define ROW_ELSEWHERE 0x80000000u /* only other shards have its values */

void rows_free(struct rows *rows);

/* Adds the next record. One with an empty id takes its number and nothing else. The schema's `missing`
 * placeholders become empty values. */
void rows_add(struct rows *rows, const struct schema *schema, const struct record *record, uint32_t input);
/* Adds all the rows of `from` to an empty set. */
void rows_copy(struct rows *rows, const struct rows *from);
/* Wipes the record's text. */
void rows_delete(struct rows *rows, uint32_t record);
/* The same, but the record stays live, elsewhere. The last record's memory is used again. */
void rows_let_go(struct rows *rows, uint32_t record);
/* Undoes the last rows_add, which was given `last_input`. */
void rows_take_back(struct rows *rows);

static inline uint32_t rows_count(const struct rows *rows)
{
    return (uint32_t)rows->inputs.count;
}

static inline bool rows_is_live(const struct rows *rows, uint32_t record)
{
    return rows->inputs.items[record] != ROW_DELETED;
}

static inline bool rows_have(const struct rows *rows, uint32_t record)
{
    return !(rows->inputs.items[record] & ROW_ELSEWHERE);
}

static inline uint32_t rows_input(const struct rows *rows, uint32_t record)
{
    return rows->inputs.items[record] & ~ROW_ELSEWHERE;
}

struct stretch {
    uint32_t first, end;
};

/* The unbroken run of records from one input that this one is in. */
struct stretch rows_stretch(const struct rows *rows, uint32_t record);

/* Points `values` at those of a record that is there. They are good until the next record is added. */
void rows_get(const struct rows *rows, uint32_t record, const char **values, uint32_t column_count);
