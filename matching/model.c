#include "matching/model.h"

#include <math.h>

#include "common/tuples/pair.h"

/* A value's count includes its own entity's records, so it is only partly a measure of chance agreement. */
#define TRUST_IN_RARITY 0.7
#define FEWEST_ROWS 4

void model_open(struct model *model, uint32_t column_count)
{
    *model = (struct model){.column_count = column_count};
    model->kinds = memory_zeroed(column_count + 1, sizeof *model->kinds);
    model->columns = memory_zeroed(column_count + 1, sizeof *model->columns);
    for (uint32_t column = 0; column < column_count; column++)
        model->columns[column].scale = 100;
}

void model_close(struct model *model)
{
    free(model->kinds);
    free(model->columns);
    array_free(&model->dependences);
}

double weight_to_probability(int weight)
{
    return 1 / (1 + exp2((double)-weight / BIT));
}

int weight_of_odds(double odds)
{
    return (int)lround(log2(odds) * BIT);
}

int model_prior(const struct model *model, const struct roster *roster)
{
    return model->partners - weight_of_odds(max_u32(roster->distinct_count, FEWEST_ROWS));
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int weigh_column(const struct column_model *column, struct agreement agreement)
{
    if (agreement.level == LEVEL_MISSING)
        return 0;
    int weight = column->weights[agreement.level];
    int if_equal =
        column->weights[LEVEL_EQUAL] + (int)(TRUST_IN_RARITY * (agreement.rarity - column->usual_rarity));
    if (agreement.level == LEVEL_EQUAL)
        weight = if_equal;
    else if (agreement.level != LEVEL_DIFFERENT) /* a misspelt "smith" tells no more than "smith" */
        weight = least(weight, if_equal);
    return weight * column->scale / 100;
}

/* Of two columns that go together, the stronger counts in full. */
static void apply_dependences(const struct model *model, const struct agreement *agreements, int *weights)
{
    int alone[RECORD_MOST_FIELDS];
    memcpy(alone, weights, model->column_count * sizeof *weights);
    for (size_t i = 0; i < model->dependences.count; i++) {
        const struct dependence *dependence = &model->dependences.items[i];
        uint32_t column = dependence->column;
        if (alone[column] <= 0 || alone[dependence->given] < alone[column])
            continue;
        int limit = least(dependence->limits[agreements[column].level], alone[column]);
        /* On a tie each limits the other, so each gives up half: no rule may follow the columns' order. */
        weights[column] = least(
            weights[column], alone[dependence->given] == alone[column] ? (limit + alone[column]) / 2 : limit);
    }
}

void model_weigh(const struct model *model, int prior, const struct agreement *agreements,
                 struct weighing *weighing)
{
    for (uint32_t column = 0; column < model->column_count; column++)
        weighing->columns[column] = weigh_column(&model->columns[column], agreements[column]);
    apply_dependences(model, agreements, weighing->columns);
    int sum = prior, among_relatives = model->household_prior;
    for (uint32_t column = 0; column < model->column_count; column++) {
        sum += weighing->columns[column];
        among_relatives += model->columns[column].personal ? weighing->columns[column] : 0;
    }
    weighing->sum = sum;
    weighing->total = model->has_households ? least(sum, among_relatives) : sum;
}

enum ground model_ground(const struct model *model, const struct roster *roster,
                         const struct agreement *agreements)
{
    uint64_t equal = 0, filled = 0;
    bool differ = false;
    for (uint32_t column = 0; column < model->column_count; column++) {
        enum level level = agreements[column].level;
        if (level == LEVEL_EQUAL && model->columns[column].decisive)
            return GROUND_DECISIVE;
        equal += level == LEVEL_EQUAL && model->columns[column].scale;
        differ |= level != LEVEL_EQUAL && level != LEVEL_MISSING;
        filled += roster->columns[column].filled;
    }
    return !differ && equal && equal * roster->distinct_count >= filled ? GROUND_IDENTICAL : GROUND_WEIGHTS;
}

double model_probability(enum ground ground, const struct weighing *weighing)
{
    if (ground == GROUND_WEIGHTS)
        return fmin(weight_to_probability(weighing->total), MATCH_NEARLY_CERTAIN);
    return ground == GROUND_DECISIVE ? MATCH_CERTAIN : MATCH_NEARLY_CERTAIN;
}
