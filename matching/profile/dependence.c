#include "matching/profile/dependence.h"

#include "matching/compare/spelling.h"

static bool differ(const struct column_stats *column, uint32_t a, uint32_t b, unsigned slips)
{
    if (a == b || !slips)
        return a != b;
    struct spelling x, y;
    spelling_read(&x, cell_cut(column_cell(column, a), CELL_MOST_BYTES));
    spelling_read(&y, cell_cut(column_cell(column, b), CELL_MOST_BYTES));
    return !spellings_within(&x, &y, slips);
}

double column_share_differing(const struct table_stats *stats, uint32_t key, uint32_t other, unsigned slips)
{
    const struct column_stats *keys = &stats->columns[key], *others = &stats->columns[other];
    uint32_t *last = memory_zeroed(keys->values.count, sizeof *last), pairs = 0, differing = 0;
    for (uint32_t row = 0; row < stats->row_count; row++) {
        if (!column_is_filled(keys, row) || !column_is_filled(others, row))
            continue;
        uint32_t *before = &last[keys->row_values[row]];
        pairs += *before > 0;
        differing += *before && differ(others, *before - 1, others->row_values[row], slips);
        *before = others->row_values[row] + 1;
    }
    free(last);
    return pairs >= ENOUGH_VALUES ? (double)differing / pairs : -1;
}

double column_foretelling(const struct table_stats *stats, uint32_t key, uint32_t other)
{
    const struct column_stats *others = &stats->columns[other];
    double differing = column_share_differing(stats, key, other, 0), by_chance = 1;
    if (differing < 0 || others->distinct < 2)
        return 0;
    for (const struct column_value *value = others->values.items;
         value < others->values.items + others->values.count; value++)
        if (!value->is_filler)
            by_chance -= (double)value->count / others->filled * value->count / others->filled;
    return 1 - differing / by_chance;
}
