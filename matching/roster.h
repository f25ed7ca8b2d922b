/* The scorer's copy of the records: a row of cells for each, and how common each value and word is in its
 * column. A row's cells lie side by side, so that comparing two rows costs two cache misses.
 *
 * A row that repeats an earlier one in every cell is a copy, and is not counted again: a thousand copies of
 * a record do not make its name common. */
#pragma once

#include "common/containers/tag_table.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"
#include "matching/cell.h"

struct roster {
    const struct schema *schema;
    uint32_t column_count;     /* the schema's evidence */
    struct buffer rows;        /* each: a byte that tells a copy, a byte for each cell's length, the cells */
    u64_array starts;          /* of each record's row, or ROSTER_DELETED */
    struct tag_table distinct; /* a hash of the whole row, to the number of its copies */
    struct column_counts {
        struct tag_table holders; /* a hash of a value or a word, to the number of rows that hold it */
        uint32_t filled;          /* rows that have a value */
    } * columns;
    uint32_t distinct_count; /* rows that are not copies */
    u64_array scratch;
};

#define ROSTER_DELETED UINT64_MAX

void roster_open(struct roster *roster, const struct schema *schema);
void roster_close(struct roster *roster);

/* Adds the next record. One with an empty id takes its number and nothing else. */
void roster_add(struct roster *roster, const struct record *record);
/* Wipes the record's text and takes it out of the counts. */
void roster_delete(struct roster *roster, uint32_t record);
/* Undoes the last roster_add. */
void roster_take_back(struct roster *roster);

static inline uint32_t roster_count(const struct roster *roster)
{
    return (uint32_t)roster->starts.count;
}

static inline bool roster_has(const struct roster *roster, uint32_t record)
{
    return roster->starts.items[record] != ROSTER_DELETED;
}

/* Whether the record is there and is not a copy. */
static inline bool roster_is_distinct(const struct roster *roster, uint32_t record)
{
    return roster_has(roster, record) && !roster->rows.bytes[roster->starts.items[record]];
}

/* Fills in a cell for each column. They are good until the next record is added. */
void roster_row(const struct roster *roster, uint32_t record, struct cell *cells);
/* Empty for a deleted record. */
struct cell roster_cell(const struct roster *roster, uint32_t record, uint32_t column);

/* How many distinct rows have this text in the column, as the whole cell or as a word of it. */
uint32_t roster_holders(const struct roster *roster, uint32_t column, struct cell text);
