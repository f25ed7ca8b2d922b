#include "matching/profile/anchors.h"

#include <math.h>

#include "common/base/random.h"
#include "common/tuples/pair.h"

#define MOST_PAIRS 1000
#define FEWEST_ANCHORS 20
#define FEWEST_AGREEING 10 /* in a witness */
#define WITNESS_LIFT 5     /* so that four in five of the pairs that agree in it do not do so by chance */
/* How far agreement goes on the way from chance to always. */
#define HARDLY 0.2
#define MOSTLY 0.5
#define BY_LUCK 0.02
#define NEAR_AMOUNT 0.1

/* Enough of a value, as its role reads it, to tell whether another is like it. */
struct gist {
    uint64_t words; /* a bit for each; 0 if the value is missing */
    double amount;
    bool is_read;
};

struct reader {
    const struct column *column;
    const struct column_stats *values;
    struct gist *gists; /* by value */
    struct role_input input;
    struct buffer texts[ROLE_MOST_WRITES + 1], scratch[2];
};

static const struct gist *gist_of(struct reader *reader, uint32_t row)
{
    static const struct gist missing;
    if (!column_is_filled(reader->values, row))
        return &missing;
    uint32_t value = reader->values->row_values[row];
    struct gist *gist = &reader->gists[value];
    if (gist->is_read)
        return gist;
    reader->input.text = reader->values->values.items[value].written;
    reader->input.folded = column_cell(reader->values, value);
    reader->column->role->read(&reader->input);
    *gist = (struct gist){.amount = strtod(buffer_text(reader->input.own), NULL), .is_read = true};
    for (struct buffer *text = reader->texts; text < reader->texts + COUNT_OF(reader->texts); text++) {
        for (struct cell rest = cell_of(text); rest.length;) {
            uint64_t hash = cell_hash(cell_take_word(&rest));
            gist->words |= (uint64_t)1 << (hash >> 58) | (uint64_t)1 << (hash >> 52 & 63);
        }
        text->size = 0;
    }
    return gist;
}

enum outcome {
    MISSING,
    DIFFER,
    AGREE,
};

static enum outcome compare_rows(struct reader *reader, uint64_t pair)
{
    const struct gist *a = gist_of(reader, (uint32_t)pair), *b = gist_of(reader, (uint32_t)(pair >> 32));
    if (!a->words || !b->words)
        return MISSING;
    if (reader->column->role == &number_role)
        return fabs(a->amount - b->amount) <= NEAR_AMOUNT * fabs(a->amount) ? AGREE : DIFFER;
    uint32_t fewer = min_u32(count_bits(a->words), count_bits(b->words));
    return a->words == b->words || 2 * count_bits(a->words & b->words) > max_u32(fewer, 2) ? AGREE : DIFFER;
}

struct test {
    uint8_t *outcomes; /* for each pair of namesakes; NULL if the column is not tested */
    double chance;
    bool is_witness, is_at_chance, mostly_agrees;
    uint32_t anchors;
};

static void compare_column(struct test *test, struct reader *reader, const u64_array *namesakes,
                           uint32_t row_count)
{
    uint32_t random_counts[3] = {0}, counts[3] = {0};
    struct random random = {0};
    for (size_t i = 0; i < MOST_PAIRS; i++) {
        uint32_t row = random_below(&random, row_count), step = 1 + random_below(&random, row_count - 1);
        random_counts[compare_rows(reader, pair_key(row, (row + step) % row_count))]++;
    }
    test->chance = (random_counts[AGREE] + 0.5) / (random_counts[AGREE] + random_counts[DIFFER] + 1);
    test->outcomes = memory_zeroed(namesakes->count, 1);
    for (size_t i = 0; i < namesakes->count; i++)
        counts[test->outcomes[i] = (uint8_t)compare_rows(reader, namesakes->items[i])]++;
    test->is_witness = counts[AGREE] >= FEWEST_AGREEING &&
                       counts[AGREE] >= WITNESS_LIFT * test->chance * (counts[AGREE] + counts[DIFFER]);
}

static void open_test(struct test *test, const struct profile *profile, const struct table_stats *stats,
                      uint32_t column, const struct words *words, const u64_array *namesakes)
{
    struct reader reader = {.column = &profile->columns[column], .values = &stats->columns[column]};
    reader.gists = memory_zeroed(reader.values->values.count + 1, sizeof *reader.gists);
    reader.input = (struct role_input){.month_first = reader.column->month_first,
                                       .entity = profile->entity,
                                       .words = words,
                                       .own = &reader.texts[ROLE_MOST_WRITES],
                                       .scratch = reader.scratch};
    for (size_t i = 0; i < ROLE_MOST_WRITES; i++)
        reader.input.texts[i] = &reader.texts[i];
    compare_column(test, &reader, namesakes, stats->row_count);
    for (size_t i = 0; i < COUNT_OF(reader.texts); i++)
        buffer_free(&reader.texts[i]);
    buffer_free(&reader.scratch[0]);
    buffer_free(&reader.scratch[1]);
    free(reader.gists);
}

/* Marks the most varied column of each role that names the entity. */
static void find_names(const struct profile *profile, const struct table_stats *stats, bool *is_name)
{
    uint32_t main_of[ROLE_COUNT] = {0}; /* one more than its number */
    for (uint32_t column = 0; column < profile->column_count; column++) {
        const struct role *role = column_reading(&profile->columns[column]);
        uint32_t *best = &main_of[role_place(role)];
        if (role_has(role, ROLE_NAMES) && 2 * stats->columns[column].filled > stats->row_count &&
            (!*best || stats->columns[column].distinct > stats->columns[*best - 1].distinct))
            *best = column + 1;
    }
    for (size_t i = 0; i < ROLE_COUNT; i++)
        if (main_of[i])
            is_name[main_of[i] - 1] = true;
}

/* Pairs each row with the last one of the same name, so that a large entity has no more say than its rows. */
static void find_namesakes(const struct table_stats *stats, const bool *is_name, u64_array *pairs)
{
    u64_array keyed = {0};
    for (uint32_t row = 0; row < stats->row_count; row++) {
        uint64_t hash = 0;
        bool is_named = true;
        for (uint32_t column = 0; column < stats->column_count; column++)
            if (is_name[column]) {
                is_named &= column_is_filled(&stats->columns[column], row);
                hash = mix_u64(hash + stats->columns[column].row_values[row] + 1);
            }
        if (is_named && hash)
            array_push(&keyed, hash << 32 | row);
    }
    sort_u64(keyed.items, keyed.count);
    for (size_t i = 1; i < keyed.count && pairs->count < MOST_PAIRS; i++)
        if (keyed.items[i] >> 32 == keyed.items[i - 1] >> 32)
            array_push(pairs, pair_key((uint32_t)keyed.items[i - 1], (uint32_t)keyed.items[i]));
    array_free(&keyed);
}

/* `witnesses` has, for each pair, the number of witnesses that agree. A column is no witness for itself. */
static void judge(struct test *test, const u32_array *witnesses)
{
    uint32_t agreeing = 0;
    for (size_t i = 0; i < witnesses->count; i++)
        if (test->outcomes[i] != MISSING &&
            witnesses->items[i] > (test->is_witness && test->outcomes[i] == AGREE)) {
            test->anchors++;
            agreeing += test->outcomes[i] == AGREE;
        }
    if (test->anchors < FEWEST_ANCHORS)
        return;
    double share = (double)agreeing / test->anchors,
           error = sqrt((agreeing + 1.0) * (1 - share)) / test->anchors, room = 1 - test->chance;
    test->is_at_chance = !test->is_witness && share + 2 * error < test->chance + HARDLY * room &&
                         share - error < 2 * test->chance + BY_LUCK;
    test->mostly_agrees = share - 2 * error > test->chance + MOSTLY * room;
}

/* Where half of the entity's own columns fail, the anchors are no duplicates. */
static bool are_sound(const struct test *tests, const bool *is_vouched_for, uint32_t count)
{
    uint32_t tested = 0, failed = 0;
    for (uint32_t column = 0; column < count; column++) {
        tested += is_vouched_for[column] && (tests[column].is_witness || tests[column].is_at_chance);
        failed += is_vouched_for[column] && tests[column].is_at_chance;
    }
    return !failed || 2 * failed < tested;
}

static bool conclude(struct column *column, const struct test *test, bool is_vouched_for)
{
    enum column_subject before = column->subject;
    if (column->grounds == GROUNDS_USER || test->anchors < FEWEST_ANCHORS)
        return false;
    column->doubted_pairs = is_vouched_for && test->is_at_chance ? test->anchors : 0;
    if (test->is_at_chance && !is_vouched_for) {
        column->subject = SUBJECT_OCCASION;
        column->grounds = before == SUBJECT_OCCASION ? column->grounds : GROUNDS_AGREEMENT;
    } else if (before == SUBJECT_OCCASION && test->mostly_agrees) {
        column->subject = SUBJECT_COMPANION;
        column->grounds = GROUNDS_AGREEMENT;
    }
    return column->subject != before;
}

bool anchors_test_columns(struct profile *profile, const struct table_stats *stats,
                          const bool *is_vouched_for, const struct words *words)
{
    bool is_name[RECORD_MOST_FIELDS] = {0}, has_changed = false;
    u64_array namesakes = {0};
    u32_array witnesses = {0};
    find_names(profile, stats, is_name);
    find_namesakes(stats, is_name, &namesakes);
    while (witnesses.count < namesakes.count)
        array_push(&witnesses, 0);
    struct test *tests = memory_zeroed(profile->column_count + 1, sizeof *tests);
    for (uint32_t column = 0; column < profile->column_count && namesakes.count >= FEWEST_ANCHORS; column++) {
        const struct role *role = profile->columns[column].role;
        if (is_name[column] || !role->read || role->fact == &long_text_fact || role->fact == &mixed_fact)
            continue;
        open_test(&tests[column], profile, stats, column, words, &namesakes);
        for (size_t i = 0; i < namesakes.count && tests[column].is_witness; i++)
            witnesses.items[i] += tests[column].outcomes[i] == AGREE;
    }
    for (uint32_t column = 0; column < profile->column_count; column++)
        if (tests[column].outcomes)
            judge(&tests[column], &witnesses);
    bool is_sound = are_sound(tests, is_vouched_for, profile->column_count);
    for (uint32_t column = 0; column < profile->column_count; column++) {
        has_changed |=
            is_sound && conclude(&profile->columns[column], &tests[column], is_vouched_for[column]);
        free(tests[column].outcomes);
    }
    free(tests);
    array_free(&namesakes);
    array_free(&witnesses);
    return has_changed;
}
