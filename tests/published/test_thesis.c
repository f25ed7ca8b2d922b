/* The worked examples of Belinski's thesis, and its equations by hand. */
#include "bolts/bolts.h"
#include "bolts/published/frequency_table.h"
#include "bolts/published/rules.h"
#include "common/tuples/blocks.h"
#include "tests/support/test.h"

#define TENTHS(count) ((struct ratio){count, 10})
#define TERMS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))
#define FIGURE_FIRST TERMS(50, 29, 23, 8, 7, 6, 4, 1)

static const struct rijoin_pair *pair_of(const uint32_t *first, uint32_t first_count, const uint32_t *second,
                                         uint32_t second_count)
{
    struct rijoin_pair header = {{1, first_count}, {0, second_count}};
    struct rijoin_pair *pair = (void *)test_keep(memory_zeroed(1, rijoin_pair_bytes(&header)));
    *pair = header;
    memcpy(pair->terms, first, first_count * sizeof *first);
    memcpy(pair->terms + first_count, second, second_count * sizeof *second);
    return pair;
}

/* The sizes differ by 3, and Equation 4.1 allows 8(1 - G): exactly 3 at G = 5/8. */
TEST(figure_3_1_sizes_of_8_and_5_pass_while_a_gap_of_3_is_allowed)
{
    const struct rijoin_pair *pair = pair_of(FIGURE_FIRST, TERMS(77, 33, 29, 23, 17));
    ck_assert(rijoin_sizes_pass(pair, TENTHS(6)));
    ck_assert(rijoin_sizes_pass(pair, (struct ratio){5, 8}));
    ck_assert(!rijoin_sizes_pass(pair, TENTHS(7)));
}

/* The prefixes meet in 29 once they have 3 terms, and the records share 5 of their 8. */
TEST(figure_3_2_prefixes_that_share_a_term_pass)
{
    const struct rijoin_pair *pair = pair_of(FIGURE_FIRST, TERMS(77, 33, 29, 23, 17, 6, 4, 1));
    ck_assert(rijoin_plus_prefixes_pass(pair, TENTHS(6)));  /* prefixes of 3; L = 4.8 */
    ck_assert(!rijoin_plus_prefixes_pass(pair, TENTHS(5))); /* prefixes of 2 */
    ck_assert(!rijoin_plus_prefixes_pass(pair, TENTHS(7))); /* prefixes of 3; L = 5.6 */
    ck_assert(rijoin_prefixes_pass(pair, TENTHS(3)));       /* 3 in common of 6, more than 1.8 */
    ck_assert(!rijoin_prefixes_pass(pair, TENTHS(5)));      /* 2 of 4, not more than 2 */
    ck_assert_double_eq(rijoin_similarity(pair), 5.0 / 11);
}

static uint32_t add_term(struct frequency_table *table, uint32_t count)
{
    uint32_t term = (uint32_t)table->counts.count;
    while (count--)
        frequency_table_raise(table, term);
    return term;
}

static void add_terms_up_to(struct frequency_table *table, uint32_t position, uint32_t count)
{
    while (table->terms.count < position)
        add_term(table, count);
}

static void expect_row(const struct frequency_table *table, uint32_t term, uint32_t count, uint32_t position)
{
    ck_assert_uint_eq(table->counts.items[term], count);
    ck_assert_uint_eq(table->positions.items[term], position);
}

/* The figure leaves Felipe, at 33, under João, at 32. A table in order of frequency must swap them. */
TEST(figure_3_5_a_new_record_raises_its_terms_and_its_new_term_goes_last)
{
    struct frequency_table table = {0};
    uint32_t a = add_term(&table, 352), twenty = add_term(&table, 350), of = add_term(&table, 345);
    add_terms_up_to(&table, 549, 40);
    uint32_t joao = add_term(&table, 32), felipe = add_term(&table, 32);
    add_terms_up_to(&table, 988, 3);
    uint32_t martins = add_term(&table, 2), phone = martins + 1;
    expect_row(&table, felipe, 32, 551);

    ck_assert(frequency_table_raise(&table, felipe));
    ck_assert(!frequency_table_raise(&table, martins));
    ck_assert(!frequency_table_raise(&table, twenty));
    ck_assert(frequency_table_raise(&table, phone));
    expect_row(&table, a, 352, 1);
    expect_row(&table, twenty, 351, 2);
    expect_row(&table, of, 345, 3);
    expect_row(&table, felipe, 33, 550);
    expect_row(&table, joao, 32, 551);
    expect_row(&table, martins, 3, 989);
    expect_row(&table, phone, 1, 990);

    uint32_t record[] = {felipe, martins, twenty, phone}, rarest_first[] = {phone, martins, felipe, twenty};
    frequency_table_sort(&table, record, 4);
    ck_assert(!memcmp(record, rarest_first, sizeof record));
    frequency_table_free(&table);
}

/* Figure 3.6's blocks, without its dots, and then record 1138. */
static void append_figure_records(struct batch *batch)
{
    static const char *const lines[1139] = {
        [1] = "a ",        [2] = "a 20 do ",   [3] = "do ",        [4] = "20 ",
        [10] = "20 ",      [30] = "a 20 ",     [32] = "a ",        [50] = "do ",
        [51] = "do ",      [80] = "joao ",     [93] = "joao ",     [170] = "joao ",
        [320] = "joao ",   [90] = "felipe ",   [130] = "felipe ",  [200] = "felipe ",
        [303] = "felipe ", [401] = "martins ", [820] = "martins ", [1138] = "felipe martins 20 99999999 "};
    for (size_t record = 0; record < COUNT_OF(lines); record++)
        buffer_format(&batch->parts[PART_TERMS], "%s\n", lines[record] ? lines[record] : "");
    batch->header.record_count = COUNT_OF(lines);
}

/* Replaces the batch with what a new bolt makes of it. */
static int pass_through(const struct bolt_type *type, struct batch *batch)
{
    uint64_t counters[BOLT_MOST_COUNTERS] = {0};
    struct bolt bolt = {.counters = counters};
    struct batch output = {.header = batch->header};
    assert_ok(type->open(&bolt, &test_error));
    int result = type->execute(&bolt, batch, &output, &test_error);
    type->close(&bolt);
    batch_free(batch);
    *batch = output;
    return result;
}

static const struct bolt_type *const first_bolts[] = {&rijoin_blocking_bolt, &rijoin_plus_blocking_bolt};
static const struct bolt_type *const second_bolts[] = {&rijoin_pairs_bolt, &rijoin_plus_pairs_bolt};

TEST_EACH(figures_3_6_and_3_7_the_blocks_of_a_new_record_are_emitted_and_paired, 2)
{
    static const uint32_t blocks[] = {90, 130, 200, 303, 1138, 401, 820, 1138, 2, 4, 10, 30, 1138, 1138};
    struct batch batch = {0};
    append_figure_records(&batch);
    assert_ok(pass_through(first_bolts[_i], &batch));
    const struct blocked_record *blocked = NULL;
    while ((blocked = blocked_next(&batch.parts[PART_OWN], blocked)) && blocked->record != 1138)
        continue;
    ck_assert_ptr_nonnull(blocked);
    ck_assert_uint_eq(blocked->member_count, COUNT_OF(blocks));
    ck_assert_mem_eq(blocked_members(blocked), blocks, sizeof blocks);

    assert_ok(pass_through(second_bolts[_i], &batch));
    struct buffer partners = {0};
    for (const struct rijoin_pair *pair = NULL; (pair = rijoin_pair_next(&batch.parts[PART_OWN], pair));)
        if (pair->later.record == 1138)
            buffer_format(&partners, "%u ", pair->earlier.record);
    ck_assert_str_eq(buffer_text(&partners), "90 130 200 303 401 820 2 4 10 30 ");
    buffer_free(&partners);
    batch_free(&batch);
}

TEST_EACH(a_query_is_refused, 2)
{
    struct batch batch = {.header.flags = BATCH_QUERY};
    ck_assert_int_eq(pass_through(first_bolts[_i], &batch), -1);
    assert_contains(test_error.message, "only add records");
}

/* At G = 0.5 the prefixes have 2 terms, so the pivot is the first record's fifth, 7. */
TEST(the_suffix_filter_needs_the_pivot_within_z_probes)
{
    const struct rijoin_pair *at_the_end = pair_of(FIGURE_FIRST, TERMS(50, 40, 30, 20, 15, 12, 9, 7));
    ck_assert(rijoin_plus_suffixes_pass(at_the_end, TENTHS(5), 3)); /* places 5, 7 and 8 */
    ck_assert(!rijoin_plus_suffixes_pass(at_the_end, TENTHS(5), 2));
    ck_assert(
        !rijoin_plus_suffixes_pass(pair_of(FIGURE_FIRST, TERMS(50, 29, 23, 8, 6, 4, 1)), TENTHS(5), 16));
}

TEST(a_record_that_is_out_of_order_can_hide_the_pivot)
{
    ck_assert(rijoin_plus_suffixes_pass(pair_of(FIGURE_FIRST, FIGURE_FIRST), TENTHS(5), 16));
    ck_assert(
        !rijoin_plus_suffixes_pass(pair_of(FIGURE_FIRST, TERMS(50, 29, 23, 8, 6, 7, 4, 1)), TENTHS(5), 16));
}

/* At G = 1, twenty terms have a prefix of 10, their pivot at V = 15, and must reach an overlap of 10.
 * With T = 3 and P = 4, Equation 4.4 gives I + 1 + 1 + 5. */
TEST(equation_4_4_must_reach_equation_4_3)
{
    uint32_t first[20];
    for (uint32_t i = 0; i < 20; i++)
        first[i] = 20 - i;
    ck_assert(rijoin_plus_suffixes_pass(pair_of(first, 20, TERMS(20, 19, 18, 6, 5, 4)), TENTHS(10), 4));
    ck_assert(!rijoin_plus_suffixes_pass(pair_of(first, 20, TERMS(30, 19, 18, 6, 5, 4)), TENTHS(10), 4));
}
