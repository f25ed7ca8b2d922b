#include <stdlib.h>

#include "datasets/line_order.h"
#include "tests/support/test.h"

static struct line_order plan(uint32_t originals, uint32_t duplicates, uint32_t most,
                              enum distribution distribution)
{
    struct line_order line_order;
    struct generator_settings settings = {.originals = originals,
                                          .duplicates = duplicates,
                                          .duplicates_per_record = most,
                                          .distribution = distribution};
    assert_ok(line_order_plan(&line_order, &settings, &(struct random){duplicates}, &test_error));
    return line_order;
}

/* For each person, a bit for each of their records. Fails on a record that comes twice. */
static uint32_t *copies_of(const struct line_order *line_order, uint32_t originals, uint32_t duplicates)
{
    uint32_t *copies = memory_zeroed(originals, sizeof *copies);
    for (uint32_t line = 0; line < originals + duplicates; line++) {
        struct identity identity = line_order_at(line_order, line);
        if (identity.person >= originals || copies[identity.person] >> identity.copy & 1)
            ck_abort_msg("line %u has copy %u of person %u", line, identity.copy, identity.person);
        copies[identity.person] |= 1U << identity.copy;
    }
    return copies;
}

TEST_EACH(every_record_asked_for_comes_once_and_duplicates_count_from_zero, 60)
{
    struct random random = {(uint64_t)_i};
    uint32_t originals = 1 + random_below(&random, 1U << _i % 12);
    uint32_t most = 1 + random_below(&random, 12), duplicates = random_below(&random, originals * most + 1);
    struct line_order line_order =
        plan(originals, duplicates, most, (enum distribution)random_below(&random, 3));
    uint32_t *copies = copies_of(&line_order, originals, duplicates);
    for (uint32_t person = 0; person < originals; person++)
        ck_assert(copies[person] && !(copies[person] & (copies[person] + 1)) && copies[person] < 2U << most);
    free(copies);
}

/* People with 1 to 4 duplicates, against those with 1. Poisson's mean is 1 + 10,000 / 20,000. */
static const double shapes[][4] = {
    [DISTRIBUTION_UNIFORM] = {1, 1, 1, 1},
    [DISTRIBUTION_POISSON] = {1, 1.5, 1.125, 0.5625},
    [DISTRIBUTION_ZIPF] = {1, 0.7071, 0.5774, 0.5},
};

TEST_EACH(family_sizes_follow_the_distribution, COUNT_OF(shapes))
{
    struct line_order line_order = plan(20000, 10000, 4, (enum distribution)_i);
    uint32_t *copies = copies_of(&line_order, 20000, 10000);
    double people[6] = {0};
    for (uint32_t person = 0; person < 20000; person++)
        people[__builtin_popcount(copies[person])]++;
    for (int size = 1; size <= 4; size++)
        ck_assert_double_eq_tol(people[1 + size] / people[2], shapes[_i][size - 1], 0.01);
    free(copies);
}

TEST(originals_that_are_just_enough_each_get_the_most_duplicates)
{
    struct line_order line_order = plan(50, 150, 3, DISTRIBUTION_ZIPF);
    uint32_t *copies = copies_of(&line_order, 50, 150);
    for (uint32_t person = 0; person < 50; person++)
        ck_assert_uint_eq(copies[person], 0xf);
    free(copies);
}

TEST(duplicates_lie_anywhere_before_or_after_their_originals)
{
    enum {
        PEOPLE = 5000
    };
    static int lines[PEOPLE][2];
    struct line_order line_order = plan(PEOPLE, PEOPLE, 1, DISTRIBUTION_UNIFORM);
    for (int line = 0; line < 2 * PEOPLE; line++) {
        struct identity identity = line_order_at(&line_order, (uint32_t)line);
        lines[identity.person][identity.copy] = line;
    }
    double before = 0, adjacent = 0, distance = 0;
    for (size_t person = 0; person < PEOPLE; person++) {
        int gap = lines[person][1] - lines[person][0];
        before += gap < 0;
        adjacent += abs(gap) == 1;
        distance += abs(gap);
    }
    /* Two random points of a line lie a third of its length apart, on average. */
    ck_assert_double_eq_tol(distance / PEOPLE / (2 * PEOPLE), 1.0 / 3, 0.02);
    ck_assert_double_eq_tol(before / PEOPLE, 0.5, 0.03);
    ck_assert_double_le(adjacent, 5);
}
