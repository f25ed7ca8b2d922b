/* near_misses.csv: for each record that is not of a reference list, the rows of the list that are like it and
 * are not in its cluster. Each record is looked up among those rows alone, so that others cannot crowd them
 * out. */
#include <pthread.h>

#include "matching/matcher/periods.h"
#include "matching/matcher/ranking.h"
#include "matching/search/wide_search.h"
#include "query/loader.h"
#include "report/csv_file.h"
#include "report/summary.h"

#define RECORDS_AT_A_TIME 1024
#define RECORDS_FOR_A_THREAD 16

struct screening {
    const struct results *results;
    const struct matcher *matcher;
    struct ledger *decisions;
    pthread_mutex_t decisions_mutex;         /* even a question changes the ledger */
    struct index index;                      /* of the reference rows */
    uint32_t first;                          /* of the records in hand */
    struct ranked ranked[RECORDS_AT_A_TIME]; /* for each of those */
};

static bool is_reference(const struct results *results, uint32_t record)
{
    return state_origin_of(results->state, record)->is_reference;
}

static bool is_cleared(struct screening *screening, uint32_t a, uint32_t b)
{
    pthread_mutex_lock(&screening->decisions_mutex);
    enum answer decided = ledger_implies(screening->decisions, min_u32(a, b), max_u32(a, b), NULL);
    pthread_mutex_unlock(&screening->decisions_mutex);
    return decided == ANSWER_DIFFERENT;
}

/* Drops the record's own match, and the rows that a person has checked already. */
static void keep_open(struct screening *screening, uint32_t record, u32_array *candidates)
{
    const uint32_t *oldest = screening->results->oldest.items;
    sort_u32(candidates->items, candidates->count);
    size_t count = unique_u32(candidates->items, candidates->count);
    candidates->count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = candidates->items[i];
        if (oldest[row] != oldest[record] && *results_id(screening->results, row) &&
            !is_cleared(screening, row, record))
            candidates->items[candidates->count++] = row;
    }
}

static void screen(struct screening *screening, struct workspace *workspace, uint32_t record,
                   struct ranked *ranked)
{
    const struct matcher *matcher = screening->matcher;
    uint32_t wanted = (uint32_t)screening->results->near_misses;
    struct probe probe = probe_of_stored(matcher, record);
    struct asked_name name;
    asked_name_open(&name, &matcher->model, probe.cells);
    u32_array *candidates = &workspace->others;
    candidates->count = 0;
    wide_search_index(&(struct wide_search){&screening->index, &matcher->store, &matcher->counts, &name,
                                            judge_keys(matcher, workspace, record), wanted + 1},
                      candidates);
    keep_open(screening, record, candidates);
    ranking_run(
        &(struct ranking){matcher, workspace, matcher->standard, RANKING_NEAR_MISSES, wanted, probe, &name},
        candidates, ranked);
    asked_name_close(&name);
}

static void screen_some(void *context, uint32_t thread, size_t first, size_t end)
{
    struct screening *screening = context;
    for (size_t i = first; i < end; i++) {
        uint32_t record = screening->first + (uint32_t)i;
        screening->ranked[i].pairs.count = 0;
        if (matcher_holds(screening->matcher, record) && *results_id(screening->results, record) &&
            !is_reference(screening->results, record))
            screen(screening, screening->matcher->workspaces[thread], record, &screening->ranked[i]);
    }
}

static void write_rows(struct csv_file *table, const struct results *results, const struct ranked *ranked)
{
    for (uint32_t i = 0; i < ranked->pairs.count; i++) {
        csv_file_text(table, results_id(results, ranked->pairs.items[i].later));
        csv_file_text(table, results_id(results, ranked->pairs.items[i].earlier));
        csv_file_score(table, ranked->pairs.items[i].score);
        csv_file_text(table, text_pool_get(&ranked->reasons, i));
        csv_file_end_row(table);
    }
}

/* Returns how many records have a near miss. */
static json_int_t screen_all(struct csv_file *table, const struct results *results, struct matcher *matcher)
{
    struct screening *screening = memory_zeroed(1, sizeof *screening);
    screening->results = results;
    screening->matcher = matcher;
    screening->decisions = &matcher->decisions;
    screening->decisions_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    uint32_t count = record_store_count(&matcher->store);
    periods_count_all(matcher);
    for (uint32_t record = 0; record < count; record++)
        if (matcher_holds(matcher, record) && is_reference(results, record))
            index_add(&screening->index, record, judge_keys(matcher, matcher->workspaces[0], record));
    index_flush(&screening->index);
    json_int_t records = 0;
    for (; screening->first < count; screening->first += RECORDS_AT_A_TIME) {
        uint32_t some = min_u32(RECORDS_AT_A_TIME, count - screening->first);
        thread_pool_run(matcher->pool, some, RECORDS_FOR_A_THREAD, screen_some, screening);
        for (uint32_t i = 0; i < some; i++) {
            records += screening->ranked[i].pairs.count > 0;
            write_rows(table, results, &screening->ranked[i]);
        }
    }
    for (size_t i = 0; i < RECORDS_AT_A_TIME; i++)
        ranked_free(&screening->ranked[i]);
    index_free(&screening->index);
    free(screening);
    return records;
}

static int write_near_misses(struct results *results, struct error *error)
{
    struct csv_file table;
    if (csv_file_open(&table, results, "near_misses.csv", "id,reference_id,score,reason", error))
        return -1;
    bool has_records = results->state->records > results->state->dead;
    struct stored_matcher *stored =
        has_records ? stored_matcher_open(results->store, results->state, NULL, 0, error) : NULL;
    json_object_set_new(
        results->report, "near_misses",
        json_pack("{sI}", "records", stored ? screen_all(&table, results, &stored->matcher) : 0));
    int result = has_records && !stored ? -1 : 0;
    stored_matcher_close(stored);
    return csv_file_close(&table, result, error);
}

static void summarise(const json_t *report, FILE *out)
{
    summary_line(out, "to check", "%s records are like a reference row that they do not match",
                 GROUPED_IN(json_object_get(report, "near_misses"), "records"));
}

static bool is_wanted(const struct results *results)
{
    return results->near_misses;
}

const struct section near_misses_section = {.trait = BOLT_SCORES,
                                            .is_wanted = is_wanted,
                                            .files = {"near_misses.csv"},
                                            .write = write_near_misses,
                                            .summarise = summarise};
