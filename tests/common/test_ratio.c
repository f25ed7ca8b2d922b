#include "common/base/ratio.h"
#include "tests/support/test.h"

static const char *const spellings[][2] = {
    {"0.5", "0.5"},
    {".80", "0.8"},
    {"1", "1"},
    {"1.0", "1"},
    {"2/3", "2/3"},
    {"6/8", "0.75"},
    {"0.000000000001", "0.000000000001"},
};

TEST_EACH(a_threshold_reads_back_exactly, COUNT_OF(spellings))
{
    struct ratio ratio;
    struct buffer text = {0};
    ck_assert(ratio_parse(spellings[_i][0], &ratio));
    ratio_format(ratio, &text);
    ck_assert_str_eq(test_keep_text(&text), spellings[_i][1]);
}

static const char *const refused[] = {"",
                                      "0",
                                      "0.0",
                                      "1.01",
                                      "-0.5",
                                      "0,5",
                                      "50%",
                                      "1/0",
                                      "3/2",
                                      "1e-1",
                                      "nan",
                                      "0.5 ",
                                      "0.1234567890123",
                                      "99999999999999999999"};

TEST_EACH(a_threshold_outside_0_to_1_is_refused, COUNT_OF(refused))
{
    struct ratio ratio;
    ck_assert(!ratio_parse(refused[_i], &ratio));
}

TEST(the_overlap_needed_is_the_least_that_reaches_the_threshold)
{
    ck_assert_uint_eq(jaccard_overlap_needed((struct ratio){4, 5}, 28, 35), 28);
    for (uint32_t percent = 1; percent <= 100; percent++) {
        for (uint32_t sum = 2; sum < 200; sum++) {
            uint32_t overlap = 0;
            while (100 * overlap < percent * (sum - overlap))
                overlap++;
            if (jaccard_overlap_needed((struct ratio){percent, 100}, sum / 2, sum - sum / 2) != overlap)
                ck_abort_msg("wrong at %u%% for sizes that sum to %u", percent, sum);
        }
    }
}
