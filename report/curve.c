#include "report/curve.h"

#include "report/summary.h"

#define HISTOGRAM_BINS 20
#define SLACK 1e-9 /* 0.29 times 100 is just under 29 in doubles */

void curve_add(struct curve *curve, const struct truth *truth, const struct match *match)
{
    size_t step = (size_t)(match->score * CURVE_STEPS + SLACK);
    curve->pairs[step]++;
    truth_tally_pair(truth, match->earlier, match->later, &curve->tallies[step]);
}

static json_t *describe_histogram(const struct curve *curve)
{
    json_int_t counts[HISTOGRAM_BINS] = {0};
    for (size_t step = 0; step <= CURVE_STEPS; step++)
        counts[min_size(step * HISTOGRAM_BINS / CURVE_STEPS, HISTOGRAM_BINS - 1)] +=
            (json_int_t)curve->pairs[step];
    json_t *histogram = json_array();
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        json_array_append_new(histogram, json_integer(counts[bin]));
    return histogram;
}

static json_t *describe_point(int step, uint64_t pairs, const struct truth *truth, struct tally tally)
{
    json_t *quality = truth_quality(truth, tally);
    json_t *point = json_pack("{sf sI sO? sO? sO?}", "threshold", (double)step / CURVE_STEPS, "pairs",
                              (json_int_t)pairs, "precision", json_object_get(quality, "precision"), "recall",
                              json_object_get(quality, "recall"), "f1", json_object_get(quality, "f1"));
    json_decref(quality);
    return point;
}

/* It stops short of 0, where every pair would match and not only the candidates. */
static json_t *describe_below(const struct curve *near_misses, const struct truth *truth, double threshold,
                              uint64_t pairs, struct tally tally)
{
    json_t *points = json_array();
    for (int step = CURVE_STEPS; near_misses && step > 0; step--) {
        pairs += near_misses->pairs[step];
        tally.claimed += near_misses->tallies[step].claimed;
        tally.correct += near_misses->tallies[step].correct;
        if (step < threshold * CURVE_STEPS - SLACK)
            json_array_insert_new(points, 0, describe_point(step, pairs, truth, tally));
    }
    return points;
}

/* Of thresholds that are equally good, the lowest is best: it is the nearest to the run's own. */
json_t *curve_describe(const struct curve *curve, const struct curve *near_misses, const struct truth *truth,
                       double threshold)
{
    json_t *points = json_array(), *best = NULL;
    uint64_t pairs = 0;
    struct tally tally = {0};
    for (int step = CURVE_STEPS; step >= 0; step--) {
        pairs += curve->pairs[step];
        tally.claimed += curve->tallies[step].claimed;
        tally.correct += curve->tallies[step].correct;
        if (step < threshold * CURVE_STEPS - SLACK)
            continue;
        json_t *point = describe_point(step, pairs, truth, tally);
        json_array_insert_new(points, 0, point);
        if (tally.correct && real_in(point, "f1") >= real_in(best, "f1"))
            best = point;
    }
    return json_pack("{sI so sf so so so sO?}", "count", (json_int_t)pairs, "quality",
                     truth_quality(truth, tally), "threshold", threshold, "histogram",
                     describe_histogram(curve), "curve", points, "curve_below",
                     describe_below(near_misses, truth, threshold, pairs, tally), "best", best);
}
