#include "bolts/published/ppjoin.h"
#include "common/base/random.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#define RECORDS 150

static void compare_every_pair(const uint64_t *sets, struct ratio threshold, struct buffer *matches)
{
    for (uint32_t later = 0; later < RECORDS; later++)
        for (uint32_t earlier = 0; earlier < later; earlier++) {
            uint64_t both = (uint64_t)__builtin_popcountll(sets[earlier] & sets[later]);
            uint64_t either = (uint64_t)__builtin_popcountll(sets[earlier] | sets[later]);
            if (both && both * threshold.denominator >= either * threshold.numerator)
                buffer_append(matches,
                              &(struct match){earlier, later, (double)both / (double)either, MATCH_LINK,
                                              .basis = both == either ? BASIS_FORCED : BASIS_WEIGHED},
                              sizeof(struct match));
        }
}

/* Records are bit sets, some empty, some with repeated terms, and half of them near copies of earlier ones.
 */
TEST_EACH(both_joins_equal_brute_force, 40)
{
    struct random random = {(uint64_t)_i};
    struct ratio threshold = {1 + (uint64_t)_i / 2 % 10, 10};
    uint32_t alphabet = 4 + random_below(&random, 60);
    uint64_t sets[RECORDS];
    struct buffer lines = {0}, found = {0}, expected = {0};
    for (uint32_t record = 0; record < RECORDS; record++) {
        bool is_copy = record % 2;
        sets[record] = is_copy ? sets[random_below(&random, record)] : 0;
        for (uint32_t flips = random_below(&random, is_copy ? 4 : alphabet); flips--;)
            sets[record] ^= (uint64_t)1 << random_below(&random, alphabet);
        for (uint32_t term = 0; term < alphabet + 2; term++)
            if (sets[record] >> term % alphabet & 1)
                buffer_format(&lines, "t%u ", term % alphabet);
        buffer_append_byte(&lines, '\n');
    }
    struct collection collection = {0};
    collection_add(&collection, lines.bytes, RECORDS);
    ppjoin(&collection, threshold, _i % 2, &found);
    compare_every_pair(sets, threshold, &expected);
    ck_assert_uint_gt(expected.size, 0);
    ck_assert_uint_eq(found.size, expected.size);
    ck_assert_mem_eq(found.bytes, expected.bytes, expected.size);
    buffer_free(&lines);
    buffer_free(&found);
    buffer_free(&expected);
}

TEST_EACH(the_command_writes_the_pairs_of_the_jaccard_topology, 2)
{
    const char *sample = source_path("datasets/sample.csv");
    doppel_ok("run", sample, "--topology", "jaccard", "--threshold", "0.3", "--ignore", "cpf", "--out",
              "streamed");
    expect_success(doppel_with_input(read_text(sample), "join", "-", "--algorithm",
                                     _i ? "ppjoin-plus" : "ppjoin", "--threshold", "0.3", "--ignore", "cpf"));
    ck_assert_uint_gt(count_lines(read_text("out/pairs.csv")), 400);
    ck_assert_str_eq(read_text("out/pairs.csv"),
                     process_run(NULL, WORDS("cut", "-d,", "-f1-3", "streamed/pairs.csv")).out);
}

TEST(a_bad_row_is_left_out_with_a_warning)
{
    write_text("in.csv", "id,name\na,ana lima\nb,ana,lima\nc,Ana Lima\n");
    assert_contains(doppel_ok("join", "in.csv").err, "the first is on line 3");
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score\na,c,1\n");
}

TEST(a_file_without_records_has_no_pairs)
{
    write_text("in.csv", "id,name\n");
    doppel_ok("join", "in.csv");
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score\n");
}
