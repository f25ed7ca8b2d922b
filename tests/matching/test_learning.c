/* Learning, on records that are drawn from known rates. */
#include "common/base/random.h"
#include "matching/matcher/training.h"
#include "tests/matching/harness.h"
#include "tests/support/test.h"

#define ENTITIES 3000
#define COLUMNS 6

/* Strangers agree in a column once in `values` times. A duplicate keeps its value with `percent` chance, and
 * otherwise draws another. */
static const struct {
    uint32_t values, percent;
} rates[COLUMNS] = {{500, 95}, {500, 70}, {200, 90}, {200, 55}, {50, 85}, {10, 80}};

static void add_row(const uint32_t *values, uint32_t candidate)
{
    const char *row = "";
    for (size_t column = 0; column < COLUMNS; column++)
        row = test_format("%sv%u|", row, values[column]);
    harness_add(row, candidate);
}

/* Each duplicate has its original as a candidate, and every other record a stranger. */
static const struct model *learn_with_duplicates(uint32_t one_in, uint64_t seed)
{
    struct matcher *matcher = harness_open("a=exact,b=exact,c=exact,d=exact,e=exact,f=exact", ENTITY_THING);
    struct random random = {seed};
    for (uint32_t entity = 0; entity < ENTITIES; entity++) {
        uint32_t values[COLUMNS], original = record_store_count(&matcher->store);
        for (size_t column = 0; column < COLUMNS; column++)
            values[column] = random_below(&random, rates[column].values);
        add_row(values, original ? random_below(&random, original) : NO_RECORD);
        if (entity % one_in)
            continue;
        for (size_t column = 0; column < COLUMNS; column++)
            if (random_below(&random, 100) >= rates[column].percent)
                values[column] = (values[column] + 1 + random_below(&random, rates[column].values - 1)) %
                                 rates[column].values;
        add_row(values, original);
    }
    assert_ok(training_run(matcher, &test_error));
    return &matcher->model;
}

/* Exact copies are not learnt from, so the rates to expect are those among the other duplicates. */
static double share_of_copies(void)
{
    double share = 1;
    for (size_t column = 0; column < COLUMNS; column++)
        share *= rates[column].percent / 100.0;
    return share;
}

TEST_EACH(the_weights_come_out_as_the_log_of_m_over_u, 3)
{
    const struct model *model = learn_with_duplicates(2, (uint64_t)_i);
    for (size_t column = 0; column < COLUMNS; column++) {
        double m = (rates[column].percent / 100.0 - share_of_copies()) / (1 - share_of_copies()),
               u = 1.0 / rates[column].values;
        const struct fact_model *fact =
            &model->of_fact[harness_fact(test_format("%c", (char)('a' + column)))];
        ck_assert_double_eq_tol((double)fact->weights[0][RIVAL_STRANGER] / BIT, log2(m / u), 0.5);
        ck_assert_double_eq_tol((double)fact->weights[1][RIVAL_STRANGER] / BIT, log2((1 - m) / (1 - u)), 0.5);
    }
    harness_close();
}

/* Each agreement of a duplicate is evidence, so more duplicates make the candidates likelier. */
TEST(learning_stops_by_itself_and_its_likelihood_follows_the_duplicates)
{
    const struct model *model = learn_with_duplicates(1, 7);
    double with_many = model->likelihood;
    ck_assert_uint_lt(model->rounds, 20);
    harness_close();
    model = learn_with_duplicates(16, 7);
    ck_assert_double_gt(with_many, 2 * model->likelihood);
    ck_assert_double_gt(model->likelihood, 0);
    harness_close();
}

static const uint32_t duplicated_one_in[] = {1, 4, 16};

TEST_EACH(the_prior_follows_the_share_of_duplicates, COUNT_OF(duplicated_one_in))
{
    const struct model *model = learn_with_duplicates(duplicated_one_in[_i], 7);
    double pairs = (double)ENTITIES / duplicated_one_in[_i] * (1 - share_of_copies());
    ck_assert_double_eq_tol((double)model->priors[RIVAL_STRANGER] / BIT, log2(2 * pairs / (ENTITIES + pairs)),
                            0.4);
    harness_close();
}
