#include "matching/model/correction.h"

#include <math.h>
#include <strings.h>

static const char *const pair_feature_names[] = {"always", "per_10_bits"};
static const char *const fact_feature_names[] = {"per_10_bits", "equal", "missing"};

void correction_describe(const struct facts *facts, const struct agreement *agreements, const int *bits,
                         int total, float *features)
{
    features[FEATURE_ALWAYS] = 1;
    features[FEATURE_TOTAL] = (float)total / (10 * BIT);
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        float *own = features + correction_size(fact);
        const struct fact_type *type = facts_type(facts, fact);
        unsigned level = agreements[fact].level;
        own[FEATURE_BITS] = (float)bits[fact] / (10 * BIT);
        own[FEATURE_EQUAL] =
            (float)(level_is(type, level, LIKENESS_SAME) - level_is(type, level, LIKENESS_NONE));
        own[FEATURE_MISSING] = (float)(level == LEVEL_MISSING);
    }
}

/* Each term is rounded, so that the sum does not depend on the order of the columns. */
int correction_apply(const struct correction *correction, const float *features, uint32_t count)
{
    int sum = 0;
    for (uint32_t i = 0; i < count && correction->weights; i++)
        sum += (int)((float)correction->weights[i] * features[i]);
    return sum;
}

static json_t *weights_to_json(const int *weights, const char *const *names, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, names[i], json_real((double)weights[i] / BIT));
    return object;
}

json_t *correction_to_json(const struct correction *correction, const struct facts *facts)
{
    if (!correction->weights)
        return NULL;
    json_t *columns = json_object();
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (!fact_has(facts, fact, FACT_DECIDES))
            json_object_set_new(columns, facts->list.items[fact].name,
                                weights_to_json(correction->weights + correction_size(fact),
                                                fact_feature_names, FACT_FEATURE_COUNT));
    return json_pack("{sI so so}", "answers", (json_int_t)correction->answers, "total",
                     weights_to_json(correction->weights, pair_feature_names, PAIR_FEATURE_COUNT), "columns",
                     columns);
}

static int read_weights(int *weights, const char *const *names, size_t count, const json_t *object,
                        struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_object_get(object, names[i]);
        if (value &&
            (!json_is_number(value) || fabs(json_number_value(value)) * BIT > CORRECTION_MOST_WEIGHT))
            return error_set(error, STATUS_USAGE, "the correction's \"%s\" must be a number from -%d to %d",
                             names[i], CORRECTION_MOST_WEIGHT / BIT, CORRECTION_MOST_WEIGHT / BIT);
        weights[i] = (int)lround(json_number_value(value) * BIT);
    }
    return 0;
}

int correction_from_json(struct correction *correction, const struct facts *facts, const json_t *json,
                         struct error *error)
{
    if (!json)
        return 0;
    correction->answers = (uint32_t)json_integer_value(json_object_get(json, "answers"));
    correction->weights = memory_zeroed(correction_size(facts_count(facts)), sizeof *correction->weights);
    const char *name;
    json_t *column;
    json_object_foreach(json_object_get(json, "columns"), name, column)
    {
        uint32_t fact = 0;
        while (fact < facts_count(facts) && strcasecmp(facts->list.items[fact].name, name))
            fact++;
        if (fact == facts_count(facts))
            return error_set(error, STATUS_USAGE,
                             "its correction weighs \"%s\", which its roles do not give; train it again",
                             name);
        if (read_weights(correction->weights + correction_size(fact), fact_feature_names, FACT_FEATURE_COUNT,
                         column, error))
            return -1;
    }
    return read_weights(correction->weights, pair_feature_names, PAIR_FEATURE_COUNT,
                        json_object_get(json, "total"), error);
}
