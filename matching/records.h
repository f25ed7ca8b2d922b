/* The record store: a cell for each fact of each record, and how common each value and word is. A record's
 * cells lie side by side, so that comparing two records costs few cache misses.
 *
 * A record that repeats an earlier one in every cell is a copy, and is not counted again: a thousand copies
 * of a record do not make its name common. In the same way the words of an organisation's name count once,
 * however many records have that name.
 *
 * A shard holds only some of the records. They stand for the rest, so the counts that it gives are estimates.
 */
#pragma once

#include "common/base/prefetch.h"
#include "common/containers/tag_table.h"
#include "matching/facts.h"

struct fact_counts {
    struct tag_table holders; /* a hash of a value or a word, to the number of records that hold it */
    uint32_t filled;          /* records that have a value */
    uint32_t values;          /* distinct ones */
    uint32_t tag;             /* of the value of the record that is about to be counted */
};

struct records {
    const struct facts *facts;
    uint32_t fact_count;
    bool has_long_cells; /* of more than CELL_MOST_BYTES */
    struct buffer cells; /* for each record: whether it is a copy, each cell's length, and the cells */
    u64_array starts;    /* of each record's cells, or RECORD_GONE */
    /* A hash of the whole record, to the number of its copies. More bits of the hash choose the table, since
     * 32 alone would take one record in 43 for a copy when there are 100 million. */
    struct tag_table distinct[256];
    struct fact_counts *counts;
    uint32_t distinct_count; /* records that are not copies */
    uint32_t held_count;     /* all that are there */
    bool has_uncounted;      /* the last record is there, but is not counted yet */
    uint64_t whole;          /* the hash of the record that is about to be counted */
    double scale;            /* how many of the state's records each one here stands for */
};

#define RECORD_GONE UINT64_MAX
#define RECORD_SLACK 16 /* bytes that can be read past the end of any cell, for vector code */

void records_open(struct records *records, const struct facts *facts);
void records_close(struct records *records);

/* Adds the next record. With NULL for its cells, it takes its number and nothing else. It is not counted yet:
 * its counts take a while to come from memory, and another shard's record most often goes again unused. */
void records_add(struct records *records, const struct cell *cells);
/* Call it before a comparison, and before any other record comes or goes. */
void records_count_last(struct records *records);
/* Gives cells to a record that has none. */
void records_fill(struct records *records, uint32_t record, const struct cell *cells);
/* Wipes the record's text and takes it out of the counts. The memory of the last to be filled is used again.
 */
void records_delete(struct records *records, uint32_t record);
/* Undoes the last records_add. */
void records_take_back(struct records *records);

static inline uint32_t records_count(const struct records *records)
{
    return (uint32_t)records->starts.count;
}

static inline bool records_have(const struct records *records, uint32_t record)
{
    return records->starts.items[record] != RECORD_GONE;
}

/* Whether the record is there and is not a copy. */
static inline bool records_is_distinct(const struct records *records, uint32_t record)
{
    return records_have(records, record) && !records->cells.bytes[records->starts.items[record]];
}

/* Reaching a record's cells takes two cache misses. These start the first and the second. */
static inline void records_prefetch_place(const struct records *records, uint32_t record)
{
    prefetch(&records->starts.items[record]);
}

static inline void records_prefetch(const struct records *records, uint32_t record)
{
    for (size_t line = 0; line < 3 && records_have(records, record); line++)
        prefetch(records->cells.bytes + records->starts.items[record] + 64 * line);
}

/* Fills in a cell for each fact of a record that is there. They are good until the next record is added. */
void records_get(const struct records *records, uint32_t record, struct cell *cells);
/* Empty for a deleted record. */
struct cell records_cell(const struct records *records, uint32_t record, uint32_t fact);
/* Whether two records that are there have the same cells. */
bool records_are_copies(const struct records *records, uint32_t a, uint32_t b);

/* The whole state's estimated count, for one of those above. */
static inline uint32_t records_scaled(const struct records *records, uint32_t count)
{
    return (uint32_t)(count * records->scale);
}

static inline uint32_t records_population(const struct records *records)
{
    return records_scaled(records, records->distinct_count);
}

static inline uint32_t records_filled(const struct records *records, uint32_t fact)
{
    return records_scaled(records, records->counts[fact].filled);
}

/* How many distinct records have this as the fact's value, or as a word of it. A birth's year counts as a
 * word. */
uint32_t records_holders(const struct records *records, uint32_t fact, struct cell text);
/* Starts fetching those counts for each of a record's cells. */
void records_prefetch_holders(const struct records *records, const struct cell *cells);
/* For a graded fact, whose words are counted apart from its values: how many distinct values have the word.
 */
uint32_t records_bags_with(const struct records *records, uint32_t fact, struct cell word);
