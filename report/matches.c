/* matches.csv: for each record that is not of a reference list, the reference row in its cluster. */
#include "redis/rows.h"
#include "report/csv_file.h"
#include "report/summary.h"

struct matching {
    const struct results *results;
    u32_array references; /* by cluster: its reference row, or NO_RECORD */
    ARRAY(struct link_scores {
        double direct; /* to the reference row, or 0 */
        double best;   /* to any record of the cluster */
    }) scores;
};

static bool is_reference(const struct results *results, uint32_t record)
{
    return state_origin_of(results->state, record)->is_reference;
}

static int take_link(void *context, const struct match *link, struct error *error)
{
    (void)error;
    struct matching *matching = context;
    const uint32_t *oldest = matching->results->oldest.items, ends[] = {link->earlier, link->later};
    for (size_t end = 0; end < 2 && oldest[link->earlier] == oldest[link->later]; end++) {
        struct link_scores *scores = &matching->scores.items[ends[end]];
        scores->best = link->score > scores->best ? link->score : scores->best;
        if (matching->references.items[oldest[ends[end]]] == ends[!end])
            scores->direct = link->score;
    }
    return 0;
}

static void write_row(struct csv_file *table, const struct matching *matching, uint32_t record,
                      uint32_t reference)
{
    struct link_scores scores = matching->scores.items[record];
    csv_file_text(table, results_id(matching->results, record));
    csv_file_text(table, reference == NO_RECORD ? "" : results_id(matching->results, reference));
    if (reference == NO_RECORD)
        csv_file_text(table, "");
    else /* with no link at all, a person's decision has put it there */
        csv_file_score(table, scores.direct > 0 ? scores.direct : scores.best > 0 ? scores.best : 1);
    csv_file_end_row(table);
}

static int write_matches(struct results *results, struct error *error)
{
    struct csv_file table;
    if (csv_file_open(&table, results, "matches.csv", "id,reference_id,score", error))
        return -1;
    struct matching matching = {.results = results};
    uint32_t count = (uint32_t)results->state->records;
    for (uint32_t record = 0; record < count; record++) {
        array_push(&matching.references, NO_RECORD);
        array_push(&matching.scores, {0});
    }
    json_int_t rows = 0, matched = 0, unmatched = 0;
    for (uint32_t record = count; record--;)
        if (*results_id(results, record) && is_reference(results, record)) {
            matching.references.items[results->oldest.items[record]] = record;
            rows++;
        }
    int result = rows_each_match(results->store, KEY_PAIRS, count, take_link, &matching, error);
    for (uint32_t record = 0; record < count; record++) {
        if (!*results_id(results, record) || is_reference(results, record))
            continue;
        uint32_t reference = matching.references.items[results->oldest.items[record]];
        ++*(reference == NO_RECORD ? &unmatched : &matched);
        if (results_lists(results, record))
            write_row(&table, &matching, record, reference);
    }
    json_object_set_new(results->report, "reference",
                        json_pack("{sI sI sI}", "rows", rows, "matched", matched, "unmatched", unmatched));
    array_free(&matching.references);
    array_free(&matching.scores);
    return csv_file_close(&table, result, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *reference = json_object_get(report, "reference");
    summary_line(out, "reference", "%s rows; of the other records, %s match one and %s match none",
                 GROUPED_IN(reference, "rows"), GROUPED_IN(reference, "matched"),
                 GROUPED_IN(reference, "unmatched"));
}

static bool has_reference(const struct results *results)
{
    bool has = results->was_given_reference;
    for (size_t i = 0; i < results->state->origins.count; i++)
        has |= results->state->origins.items[i].is_reference;
    return has;
}

const struct section matches_section = {.trait = BOLT_CLUSTERS,
                                        .is_wanted = has_reference,
                                        .files = {"matches.csv"},
                                        .write = write_matches,
                                        .summarise = summarise};
