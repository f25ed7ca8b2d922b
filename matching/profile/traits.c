#include "matching/profile/traits.h"

#include <math.h>

#include "common/base/numbers.h"
#include "matching/profile/anchors.h"

#define MOST_CELLS 2000000
#define ROW_BITS 21 /* enough for that many rows */
#define ROW_MASK ((1u << ROW_BITS) - 1)
#define MOST_BIRTHS 3 /* columns that are tried */
#define DEVIATIONS 6  /* of an agreement beyond chance */
#define SAME_SEX 0.75 /* of the way from chance to always */
#define FORETOLD 4    /* times as often as by chance */

/* The rows that have a birth. */
struct table {
    uint32_t row_count, column_count;
    uint32_t *rows;   /* their numbers in the sample */
    uint32_t *hashes; /* of each row's values */
    double *chances;  /* for each column, how often two rows agree in it */
    uint64_t *keys;   /* room for one for each row */
};

static uint64_t key_of(const struct table *table, uint32_t row, const uint32_t *columns, uint32_t count)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < count; i++)
        key = mix_u64(key + table->hashes[(size_t)row * table->column_count + columns[i]]);
    return key;
}

/* Of rows that are equal in all these columns. */
static double count_pairs(const struct table *table, const uint32_t *columns, uint32_t count)
{
    for (uint32_t row = 0; row < table->row_count; row++)
        table->keys[row] = key_of(table, row, columns, count);
    sort_u64(table->keys, table->row_count);
    double pairs = 0;
    for (uint32_t row = 1, earlier = 0; row < table->row_count; row++) {
        earlier = table->keys[row] == table->keys[row - 1] ? earlier + 1 : 0;
        pairs += earlier;
    }
    return pairs;
}

static void open_table(struct table *table, struct sampled_rows sample, uint32_t birth)
{
    uint32_t columns = sample.profile->column_count,
             most = min_u32(raw_values_count(sample.rows), MOST_CELLS / columns);
    *table = (struct table){.column_count = columns,
                            .rows = memory_zeroed(most, sizeof *table->rows),
                            .hashes = memory_zeroed((size_t)most * columns, sizeof *table->hashes),
                            .chances = memory_zeroed(columns, sizeof *table->chances),
                            .keys = memory_zeroed(most, sizeof *table->keys)};
    const char *values[RECORD_MOST_FIELDS];
    for (uint32_t row = 0; row < most; row++) {
        if (!raw_values_is_live(sample.rows, row))
            continue;
        raw_values_get(sample.rows, row, values, columns);
        if (!*values[birth])
            continue;
        for (uint32_t column = 0; column < columns; column++)
            table->hashes[(size_t)table->row_count * columns + column] =
                (uint32_t)cell_hash(cell_of_text(values[column]));
        table->rows[table->row_count++] = row;
    }
    double all_pairs = fmax(count_pairs(table, NULL, 0), 1);
    for (uint32_t column = 0; column < columns; column++)
        table->chances[column] = count_pairs(table, &column, 1) / all_pairs;
}

static void close_table(struct table *table)
{
    free(table->rows);
    free(table->hashes);
    free(table->chances);
    free(table->keys);
}

/* Of the `pairs` that are equal in the traits, the share that agrees in one more column beyond chance. It is
 * 0 unless that is clear. */
static double find_excess(const struct table *table, struct naming traits, double pairs, uint32_t column)
{
    traits.columns[traits.column_count++] = column;
    double expected = pairs * table->chances[column],
           excess = count_pairs(table, traits.columns, traits.column_count) - expected;
    return excess > fmax(FEWEST_ANCHORS, DEVIATIONS * sqrt(expected)) ? excess / (pairs - expected) : 0;
}

bool traits_is_birth(const struct profile *profile, const struct table_stats *stats, uint32_t column)
{
    const struct role *role = profile->columns[column].role;
    const struct column_stats *values = &stats->columns[column];
    return role->fact == &birth_fact ||
           ((role == &date_role || (role == &code_role && values->shapes[SHAPE_YEAR] > 0.9)) &&
            column_has_old_dates(values));
}

struct search {
    const struct profile *profile;
    const struct naming *names;
    size_t name_count;
    struct table table;
};

static bool is_name(const struct search *search, uint32_t column)
{
    for (size_t i = 0; i < search->name_count; i++)
        if (naming_has(&search->names[i], column))
            return true;
    return false;
}

/* Adds the column that goes best with the traits, again and again. An age only repeats the birth, and the sex
 * is kept for the test. Returns whether the rows that share them all are one person's. */
static bool gather(const struct search *search, struct naming *traits)
{
    const struct table *table = &search->table;
    for (;;) {
        double pairs = count_pairs(table, traits->columns, traits->column_count), most = 0, of_sex = 0;
        uint32_t best = 0;
        for (uint32_t column = 0; column < table->column_count; column++) {
            const struct role *role = search->profile->columns[column].role;
            if (naming_has(traits, column) || role == &age_role || role == &none_role)
                continue;
            double excess = find_excess(table, *traits, pairs, column);
            if (excess > 0 && is_name(search, column))
                return false;
            if (role == &sex_role) {
                of_sex = fmax(of_sex, excess);
            } else if (excess > most) {
                most = excess;
                best = column;
            }
        }
        if (most == 0 || traits->column_count == MOST_NAMING_COLUMNS - 1)
            return of_sex >= SAME_SEX &&
                   pairs >= FORETOLD * table->chances[traits->columns[0]] *
                                count_pairs(table, traits->columns + 1, traits->column_count - 1);
        traits->columns[traits->column_count++] = best;
    }
}

/* Pairs each row with the one before it that has the same traits. */
static void pair_rows(const struct table *table, struct naming *traits)
{
    for (uint32_t row = 0; row < table->row_count; row++)
        table->keys[row] = key_of(table, row, traits->columns, traits->column_count) << ROW_BITS | row;
    sort_u64(table->keys, table->row_count);
    for (uint32_t i = 1; i < table->row_count; i++)
        if (table->keys[i - 1] >> ROW_BITS == table->keys[i] >> ROW_BITS)
            array_push(&traits->namesakes, pair_key(table->rows[table->keys[i - 1] & ROW_MASK],
                                                    table->rows[table->keys[i] & ROW_MASK]));
    traits->distinct = table->row_count - (uint32_t)traits->namesakes.count;
}

bool traits_find(struct naming *found, struct sampled_rows sample, const struct table_stats *stats,
                 const struct naming *names, size_t name_count)
{
    struct search search = {sample.profile, names, name_count, {0}};
    bool is_found = false;
    for (uint32_t birth = 0, tried = 0; birth < stats->column_count && tried < MOST_BIRTHS && !is_found;
         birth++) {
        const struct column *column = &sample.profile->columns[birth];
        if (column->subject != SUBJECT_ENTITY || !traits_is_birth(sample.profile, stats, birth) ||
            column->role == &birth_month_role || column->role == &birth_day_role)
            continue;
        tried++;
        open_table(&search.table, sample, birth);
        *found =
            (struct naming){.columns = {birth}, .column_count = 1, .kind = NAMING_TRAITS, .is_person = true};
        is_found = gather(&search, found);
        if (is_found)
            pair_rows(&search.table, found);
        close_table(&search.table);
    }
    return is_found;
}
