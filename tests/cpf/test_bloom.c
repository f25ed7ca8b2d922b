#include <math.h>

#include "common/base/random.h"
#include "cpf/bits.h"
#include "cpf/experiment/gamma.h"
#include "cpf/experiment/rates.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

/* Leão and Lanzillotti's Table 3: a row for each number of hashes, a column for each number of bits. */
// clang-format off
static const double table_3[EXPERIMENT_CELLS] = {
    0.39179, 0.22068, 0.15244, 0.11718, 0.09479, 0.07975, 0.06832, 0.06058, 0.05318, 0.04872,
    0.39942, 0.15413, 0.08055, 0.04872, 0.03272, 0.02376, 0.01797, 0.01372, 0.01075, 0.00881,
    0.46648, 0.14711, 0.06136, 0.03046, 0.01716, 0.01113, 0.00725, 0.00513, 0.00372, 0.00254,
    0.55544, 0.15911, 0.05606, 0.02406, 0.01164, 0.00636, 0.00376, 0.00248, 0.00157, 0.00110,
    0.65089, 0.18458, 0.05774, 0.02176, 0.00937, 0.00470, 0.00239, 0.00143, 0.00079, 0.00055,
    0.73616, 0.22025, 0.06310, 0.02149, 0.00815, 0.00379, 0.00192, 0.00094, 0.00060, 0.00031,
    0.80697, 0.26299, 0.07258, 0.02296, 0.00799, 0.00339, 0.00157, 0.00069, 0.00032, 0.00019,
};
// clang-format on

TEST(the_papers_tables_1_and_2_come_out_as_printed)
{
    static const struct {
        uint64_t positions[3];
        const char *filter_after;
    } insertions[] = {
        {{1, 3, 17}, "10100000000000001000"},  /* João da Silva */
        {{8, 12, 19}, "10100001000100001010"}, /* Maria Joaquina */
        {{4, 7, 14}, "10110011000101001010"},  /* José Borges */
        {{9, 13, 18}, "10110011100111001110"}, /* Joana José */
    };
    uint8_t bits[3] = {0};
    for (size_t row = 0; row < COUNT_OF(insertions); row++) {
        ck_assert_uint_eq(bloom_insert(bits, insertions[row].positions, 3), 3);
        for (size_t i = 1; i <= 20; i++)
            ck_assert_int_eq(bits_get(bits, i), insertions[row].filter_after[i - 1] == '1');
    }
    ck_assert(bloom_has(bits, (uint64_t[]){1, 3, 17}, 3));   /* João da Silva */
    ck_assert(!bloom_has(bits, (uint64_t[]){5, 11, 19}, 3)); /* Geraldo Rodrigues */
    ck_assert(bloom_has(bits, (uint64_t[]){4, 7, 14}, 3));   /* Maria Lina, the false positive */
}

TEST(the_hash_is_murmurhash3)
{
    const char *text = "The quick brown fox jumps over the lazy dog";
    struct bloom_hash hash = bloom_hash_bytes(text, strlen(text));
    ck_assert(hash.start == 0xe34bbc7bbc071b6c && hash.step == 0x7a433ca9c49a9347);
}

TEST_EACH(keys_in_batches_act_as_they_do_one_by_one, 8)
{
    enum {
        KEYS = 1500
    };
    struct random random = {(uint64_t)_i};
    struct bloom_shape shape = {.bits = 1 + random_below(&random, 8000),
                                .hashes = 1 + random_below(&random, 9)};
    size_t stored = random_below(&random, KEYS / 2);
    uint8_t batched[1000] = {0}, single[1000] = {0};
    struct bloom_hash keys[KEYS];
    uint64_t positions[BLOOM_MOST_HASHES];
    bool found[KEYS];
    for (uint32_t i = 0; i < KEYS; i++) {
        keys[i] = bloom_hash_number(i);
        bloom_positions(shape, keys[i], positions);
        if (i < stored)
            bloom_insert(single, positions, shape.hashes);
    }
    bloom_insert_many(batched, shape, keys, stored);
    ck_assert_mem_eq(batched, single, sizeof single);
    bloom_has_many(batched, shape, keys, KEYS, found);
    for (uint32_t i = 0; i < KEYS; i++) {
        bloom_positions(shape, keys[i], positions);
        ck_assert_int_eq(found[i], bloom_has(single, positions, shape.hashes));
    }
}

TEST(a_filter_sized_by_rate_has_the_textbook_size)
{
    struct bloom_shape shape = bloom_shape_of_rate(1000000, 0.01, 0);
    ck_assert_uint_eq(shape.hashes, 7);
    ck_assert_double_eq_tol((double)shape.bits, 9.59e6, 0.01e6);
    ck_assert_double_le(bloom_rate_for_keys(shape, 1000000), 0.01);
}

TEST(the_papers_rates_give_the_papers_gamma_parameters)
{
    struct gamma fitted = gamma_fit(table_3, EXPERIMENT_CELLS);
    ck_assert_double_eq_tol(fitted.shape, 0.3074, 0.0001);
    ck_assert_double_eq_tol(fitted.scale, 0.317, 0.0005);
}

TEST(the_gamma_distribution_agrees_with_its_closed_forms)
{
    for (int step = 0; step < 12; step++) {
        double x = ldexp(0.01, step);
        ck_assert_double_eq_tol(gamma_below((struct gamma){1, 2}, x), 1 - exp(-x / 2), 1e-12);
        ck_assert_double_eq_tol(gamma_below((struct gamma){0.5, 1}, x), erf(sqrt(x)), 1e-12);
    }
}

/* The expected values come from integrating the density by Simpson's rule; the critical one is the paper's.
 */
TEST(the_chi_square_test_agrees_with_an_independent_one)
{
    struct gamma_test test = gamma_test_fit(gamma_fit(table_3, EXPERIMENT_CELLS), table_3, EXPERIMENT_CELLS);
    ck_assert_double_eq_tol(test.critical_value, 14.067, 0.0005);
    ck_assert_double_eq_tol(test.chi_square, 21.1429, 0.001);
    ck_assert_double_eq_tol(test.p_value, 0.003564, 0.00001);
}

/* Both tables are samples of 200,000 lookups a cell. Allowed: three standard errors of a difference, and 2%.
 */
TEST_EACH(half_full_filters_reproduce_the_papers_table_3, 2)
{
    struct experiment_table table =
        experiment_run((struct experiment){400000, 200000, 1, (enum experiment_hash)_i});
    for (size_t cell = 0; cell < EXPERIMENT_CELLS; cell++) {
        double rate = table_3[cell];
        ck_assert_double_eq_tol(table.measured[cell], rate,
                                3 * sqrt(2 * rate * (1 - rate) / 200000) + 0.02 * rate);
    }
}

TEST(the_experiment_writes_its_tables_and_histograms)
{
    const char *out = doppel_ok("cpf", "experiment", "--population", "2000", "--hash", "both").out;
    assert_contains(out, "MurmurHash3, half-full: 1,000 CPFs in filters sized for 2,000");
    assert_contains(out, "xxHash, full: 2,000 CPFs");
    assert_contains(out, "against 14.067 (7 degrees of freedom");
    const char *rates = read_text("experiment/rates.csv");
    ck_assert_uint_eq(count_lines(rates), 1 + 4 * 70);
    assert_contains(rates, ",0.6321206\nmurmur3,full,1,2,"); /* 1 - 1/e */
    assert_contains(read_text("experiment/xxhash-half-full.svg"), "</svg>");
}
