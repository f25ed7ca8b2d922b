/* pairs.csv, and its precision and recall. */
#include "redis/rows.h"
#include "report/csv_file.h"
#include "report/curve.h"
#include "report/sections.h"
#include "report/summary.h"

#define PAIRS_AT_ONCE 64

struct pairs {
    struct results *results;
    struct csv_file table;
    struct curve curve, near_misses;
    double threshold;
    struct match waiting[PAIRS_AT_ONCE];
    size_t waiting_count;
};

static void write_pair(struct pairs *pairs, const struct match *match)
{
    if (!*results_id(pairs->results, match->earlier) || !*results_id(pairs->results, match->later))
        return; /* deleted */
    const u32_array *oldest = &pairs->results->oldest;
    if (oldest->count && oldest->items[match->earlier] != oldest->items[match->later])
        return; /* a better partner has taken its place */
    csv_file_id(&pairs->table, pairs->results, match->earlier);
    csv_file_id(&pairs->table, pairs->results, match->later);
    csv_file_score(&pairs->table, match->score);
    csv_file_number(&pairs->table, state_origin_of(pairs->results->state, match->later)->run);
    csv_file_end_row(&pairs->table);
    curve_add(&pairs->curve, &pairs->results->truth, match);
    examples_consider(&pairs->results->examples, &pairs->results->truth, match);
}

/* The earlier records lie anywhere in memory, so several are fetched at a time. */
static void write_waiting(struct pairs *pairs)
{
    const struct results *results = pairs->results;
    for (size_t i = 0; i < pairs->waiting_count; i++) {
        prefetch(results_id(results, pairs->waiting[i].earlier));
        if (results->oldest.count)
            prefetch(&results->oldest.items[pairs->waiting[i].earlier]);
    }
    for (size_t i = 0; i < pairs->waiting_count; i++)
        write_pair(pairs, &pairs->waiting[i]);
    pairs->waiting_count = 0;
}

static int take_pair(void *context, const struct match *match, struct error *error)
{
    (void)error;
    struct pairs *pairs = context;
    pairs->waiting[pairs->waiting_count++] = *match;
    if (pairs->waiting_count == PAIRS_AT_ONCE)
        write_waiting(pairs);
    return 0;
}

static int take_near_miss(void *context, const struct match *match, struct error *error)
{
    (void)error;
    struct pairs *pairs = context;
    struct results *results = pairs->results;
    if (match_is_link(match) || match->kind == MATCH_CANNOT_LINK ||
        !(match->score > 0 && match->score < pairs->threshold) || !*results_id(results, match->earlier) ||
        !*results_id(results, match->later))
        return 0;
    curve_add(&pairs->near_misses, &results->truth, match);
    const u32_array *oldest = &results->oldest;
    if (!oldest->count || oldest->items[match->earlier] != oldest->items[match->later])
        examples_consider_near_miss(&results->examples, match);
    return 0;
}

/* The least score that a pair can have: the threshold of the last bolt that has one, or else the join's. */
static double least_score(const struct results *results)
{
    const json_t *topology = results->state->topology;
    const json_t *bolts = json_object_get(topology, "bolts");
    const char *text = text_in(json_object_get(topology, "config"), "threshold");
    for (size_t i = 0; i < json_array_size(bolts); i++) {
        const json_t *bolt = json_array_get(bolts, i);
        if (*text_in(bolt, "threshold"))
            text = text_in(bolt, "threshold");
        else if (results_type_with(results, bolt, BOLT_ALLOWS_ANY_SCORE))
            text = "0";
    }
    struct ratio ratio;
    return ratio_parse(text, &ratio) ? ratio_value(ratio) : strtod(text, NULL);
}

static int write_pairs(struct results *results, struct error *error)
{
    struct pairs pairs = {.results = results, .threshold = least_score(results)};
    if (csv_file_open(&pairs.table, results, "pairs.csv", "id_a,id_b,score,run", error))
        return -1;
    int result =
        rows_each_match(results->store, KEY_PAIRS, results->state->records, take_pair, &pairs, error);
    write_waiting(&pairs);
    bool has_near_misses = results_find_bolt(results, BOLT_SCORES);
    if (!result && has_near_misses)
        result = rows_each_match(results->store, KEY_CANDIDATES, results->state->records, take_near_miss,
                                 &pairs, error);
    json_object_set_new(results->report, "pairs",
                        curve_describe(&pairs.curve, has_near_misses ? &pairs.near_misses : NULL,
                                       &results->truth, pairs.threshold));
    return csv_file_close(&pairs.table, result, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *pairs = json_object_get(report, "pairs");
    summary_line(out, "pairs", "%s", GROUPED_IN(pairs, "count"));
    summary_print_quality(out, json_object_get(pairs, "quality"));
}

const struct section pairs_section = {
    .trait = BOLT_FORMS_PAIRS, .files = {"pairs.csv"}, .write = write_pairs, .summarise = summarise};
