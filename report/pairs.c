/* pairs.csv, and its precision and recall. */
#include "redis/rows.h"
#include "report/sections.h"
#include "report/summary.h"
#include "report/table.h"

struct pairs {
    const struct results *results;
    struct table table;
    struct tally tally;
    json_int_t count;
};

static int write_pair(void *context, const struct match *match, struct error *error)
{
    (void)error;
    struct pairs *pairs = context;
    const char *earlier = results_id(pairs->results, match->earlier),
               *later = results_id(pairs->results, match->later);
    if (!*earlier || !*later)
        return 0; /* deleted */
    table_text(&pairs->table, earlier);
    table_text(&pairs->table, later);
    table_score(&pairs->table, match->score);
    table_number(&pairs->table, state_origin_of(pairs->results->state, match->later)->run);
    table_end_row(&pairs->table);
    truth_tally_pair(&pairs->results->truth, match->earlier, match->later, &pairs->tally);
    pairs->count++;
    return 0;
}

static int write_pairs(struct results *results, struct error *error)
{
    struct pairs pairs = {.results = results};
    if (table_open(&pairs.table, results, "pairs.csv", "id_a,id_b,score,run", error))
        return -1;
    int result =
        rows_each_match(results->store, KEY_PAIRS, results->state->records, write_pair, &pairs, error);
    json_object_set_new(
        results->report, "pairs",
        json_pack("{sI so}", "count", pairs.count, "quality", truth_quality(&results->truth, pairs.tally)));
    return table_close(&pairs.table, result, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *pairs = json_object_get(report, "pairs");
    summary_line(out, "pairs", "%s", GROUPED_IN(pairs, "count"));
    summary_print_quality(out, json_object_get(pairs, "quality"));
}

const struct section pairs_section = {
    .bolt = "pairs", .files = {"pairs.csv"}, .write = write_pairs, .summarise = summarise};
