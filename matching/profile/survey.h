/* A look at a sample of the rows, spread evenly over all of them: each column's values, how often each
 * occurs, and what they look like. */
#pragma once

#include "matching/profile/shapes.h"
#include "matching/rows.h"

#define SURVEY_EMPTY UINT32_MAX

struct surveyed_value {
    const char *written; /* as its first row has it */
    uint32_t count;
    bool is_filler; /* it is left out of the column's figures */
};

struct column_survey {
    struct dictionary cells; /* the distinct values, folded */
    ARRAY(struct surveyed_value) values;
    uint32_t *row_values; /* for each sampled row, its value's number or SURVEY_EMPTY */
    /* These leave out the listed fillers. */
    uint32_t filled, distinct;
    double shares[SHAPE_COUNT]; /* of the filled cells */
    double mean_words, mean_length;
    double quartiles[5]; /* the least to the greatest of its numbers, or of the years of its dates */
};

struct survey {
    uint32_t row_count, all_rows, column_count;
    struct column_survey *columns;
};

/* The survey points into `rows`, which must not change while it is open. */
void survey_open(struct survey *survey, const struct rows *rows, uint32_t column_count,
                 const struct words *words);
void survey_close(struct survey *survey);

static inline struct cell survey_cell(const struct column_survey *column, uint32_t value)
{
    return (struct cell){text_pool_get(&column->cells.entries, value),
                         (uint32_t)text_pool_length(&column->cells.entries, value)};
}

static inline bool survey_is_filled(const struct column_survey *column, uint32_t row)
{
    return column->row_values[row] != SURVEY_EMPTY &&
           !column->values.items[column->row_values[row]].is_filler;
}

/* The numbers of the column's values, the commonest first. Free the array. */
u32_array survey_rank_values(const struct column_survey *column);

/* The share of the emptier column's rows in which the other is filled too. */
double survey_filled_together(const struct survey *survey, uint32_t a, uint32_t b);
