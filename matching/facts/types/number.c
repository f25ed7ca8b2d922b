/* An amount, such as a price or a weight. */
#include "matching/compare/comparer.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/values/code.h"

enum {
    EQUAL,
    NEAR,    /* within 8% */
    SIMILAR, /* within 30% */
    DIFFERENT,
};

static const struct level levels[] = {
    [EQUAL] = LEVEL("equal", 0.5, 0.005, SAME),
    [NEAR] = LEVEL("near", 0.2, 0.005, PARTIAL),
    [SIMILAR] = LEVEL("similar", 0.15, 0.004, PARTIAL),
    [DIFFERENT] = LEVEL("different", 0.15, 0, NONE),
};

static struct agreement compare_amounts(struct field field, struct cell a, struct cell b)
{
    double x = number_of_cell(a), y = number_of_cell(b), gap = fabs(x - y) / fmax(fabs(x), fabs(y));
    return gap > 0.3 ? agreement_at(DIFFERENT) : near_agreement(field, gap > 0.08 ? SIMILAR : NEAR, a, b);
}

static const struct fact_type number_fact = {
    .name = "number",
    .traits = FACT_VAGUE,
    LEVELS(levels),
    .sharing = {[RIVAL_LOOK_ALIKE] = SHARED_SOMETIMES},
    .compare = compare_amounts,
};

static void read_amount(const struct role_input *input)
{
    double amount;
    if (number_read(input->text, &amount) && amount != 0)
        number_append(input->own, amount);
}

static bool fits(const struct column_stats *column)
{
    return column->shapes[SHAPE_NUMBER] > 0.7;
}

static bool recognises(const struct column_stats *column)
{
    return column->shapes[SHAPE_NUMBER] > 0.8 && column->shapes[SHAPE_DECIMAL] > 0.2 &&
           column->shapes[SHAPE_CODE] > 0.5;
}

const struct role number_role = {
    .name = "number",
    .traits = ROLE_NOT_IN_WHOLE,
    .headers = "price, cost, weight, length, height, duration, size, quantity, preco, peso, precio, preis",
    .fits = fits,
    .recognises = recognises,
    .specificity = 74,
    .fact = &number_fact,
    .read = read_amount,
};
