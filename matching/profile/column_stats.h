/* Statistics of a sample of the rows: each column's values, how often each occurs, and what they look like.
 */
#pragma once

#include "matching/facts/catalogue.h"
#include "matching/profile/shapes.h"
#include "matching/records/raw_values.h"

#define NO_VALUE UINT32_MAX
#define ENOUGH_VALUES 20    /* to tell whether they repeat */
#define FEW_VALUES 40       /* distinct ones, as a category has at most */
#define COMMONLY_FILLED 0.4 /* of the rows */
#define LONG_TEXT_WORDS 14  /* on average */

struct column_value {
    const char *written; /* as its first row has it */
    uint32_t count;
    bool is_filler; /* it is left out of the column's figures */
};

struct column_stats {
    struct dictionary cells; /* the distinct values, folded */
    ARRAY(struct column_value) values;
    uint32_t *row_values; /* for each sampled row, its value's number or NO_VALUE */
    uint32_t all_rows;    /* those that were not sampled too */
    /* These leave out the listed fillers. */
    uint32_t filled, distinct;
    double shapes[SHAPE_COUNT], shares[ROLE_COUNT]; /* of the filled cells */
    double mean_words, mean_length;
    double quartiles[5]; /* the least to the greatest of its numbers, or of the years of its dates */
};

struct table_stats {
    uint32_t row_count, all_rows, column_count;
    struct column_stats *columns;
};

/* The most rows that the statistics look at. */
uint32_t table_stats_most_rows(uint32_t column_count);

/* Of more rows than that, it takes some that are spread evenly. They stand for `all_rows`. The statistics
 * point into `rows`, which must not change while they are open. */
void table_stats_open(struct table_stats *stats, const struct raw_values *rows, uint32_t all_rows,
                      uint32_t column_count, const struct words *words);
void table_stats_close(struct table_stats *stats);

#define SELDOM 0.05 /* two columns filled together no more often than this stand in for each other */

/* The share of the emptier column's rows in which the other is filled too. */
double table_stats_filled_together(const struct table_stats *stats, uint32_t a, uint32_t b);

/* How many distinct pairs of values the two columns have. They may be one column. */
uint32_t table_stats_count_pairs(const struct table_stats *stats, uint32_t a, uint32_t b);

static inline struct cell column_cell(const struct column_stats *column, uint32_t value)
{
    return (struct cell){text_pool_get(&column->cells.entries, value),
                         (uint32_t)text_pool_length(&column->cells.entries, value)};
}

static inline bool column_is_filled(const struct column_stats *column, uint32_t row)
{
    return column->row_values[row] != NO_VALUE && !column->values.items[column->row_values[row]].is_filler;
}

/* The share of its values that the role's `looks_like` accepts. */
static inline double column_share(const struct column_stats *column, const struct role *role)
{
    return column->shares[role_place(role)];
}

/* Distinct values for each filled cell. */
static inline double column_variety(const struct column_stats *column)
{
    return column->filled ? (double)column->distinct / column->filled : 0;
}

/* Whether it holds numbers, and the middle half of them lie in the range. */
bool column_lies_within(const struct column_stats *column, double least, double most);
/* Whether a quarter of its dates or years are before 2000, as births are, and visits and orders are not. */
bool column_has_old_dates(const struct column_stats *column);
/* Whether it has as few values as a category, each many times. */
bool column_has_few_values(const struct column_stats *column);
/* Whether it holds words, and no long text. */
bool column_has_few_words(const struct column_stats *column);

/* The numbers of the column's values, the commonest first. Free the array. */
u32_array column_rank_values(const struct column_stats *column);
