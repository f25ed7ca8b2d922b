/* changes.csv: how the clusters differ from the baseline. It compares two states, so it does not matter by
 * which way the one led to the other, or how often the run was interrupted. */
#include "redis/baseline.h"
#include "redis/cluster_ids.h"
#include "redis/writes.h"
#include "report/csv_file.h"
#include "report/merged.h"
#include "report/summary.h"

/* A field of KEY_META: the digest of the columns that were lined up when the baseline was taken. */
#define LINE_UP_FIELD "baseline_line_up"

enum change {
    NEW,
    CHANGED,
    MERGED,
    REMOVED,
    CHANGE_COUNT
};

static const char *const change_names[CHANGE_COUNT] = {"new", "changed", "merged", "removed"};

struct comparison {
    struct results *results;
    struct baseline baseline;
    uint64_t line_up, former_line_up;
    /* These go by age. */
    u32_array records;   /* the live record of that age, or NO_RECORD */
    u32_array clusters;  /* as the baseline has them, but for today */
    u32_array survivors; /* of each of the baseline's clusters, its oldest live record; or NO_RECORD */
    struct csv_file table;
    json_int_t counts[CHANGE_COUNT];
};

static void index_by_age(struct comparison *comparison)
{
    const struct results *results = comparison->results;
    uint32_t count = (uint32_t)results->state->records;
    for (uint32_t age = 0; age < count; age++) {
        array_push(&comparison->records, NO_RECORD);
        array_push(&comparison->survivors, NO_RECORD);
        array_push(&comparison->clusters, age);
    }
    for (uint32_t record = 0; record < count; record++) {
        if (!*results_id(results, record))
            continue;
        uint32_t age = ages_of(&results->ages, record);
        comparison->records.items[age] = record;
        comparison->clusters.items[age] = ages_of(&results->ages, results->oldest.items[record]);
    }
    for (size_t age = comparison->baseline.clusters.count; age--;)
        if (comparison->records.items[age] != NO_RECORD)
            comparison->survivors.items[comparison->baseline.clusters.items[age]] =
                comparison->records.items[age];
}

static void touch_cluster_of(struct results *results, uint32_t record)
{
    if (record != NO_RECORD)
        results->touched[results->oldest.items[record]] = true;
}

/* A cluster is touched if a record has come into it or left it, or if one of its records is a new version.
 * Other rules change the merged record of any cluster of several records, and another line-up that of every
 * cluster. */
static void find_touched(struct comparison *comparison)
{
    struct results *results = comparison->results;
    const u32_array *former = &comparison->baseline.clusters;
    bool has_other_rules = results->state->baseline_rules != merge_settings_digest(results->merge);
    results->touched = memory_zeroed(comparison->records.count + 1, sizeof *results->touched);
    for (uint32_t age = 0; age < comparison->records.count; age++) {
        uint32_t record = comparison->records.items[age], cluster = comparison->clusters.items[age];
        bool has_moved = age < former->count && former->items[age] != cluster;
        if (has_moved || record >= former->count || (has_other_rules && cluster != age) ||
            comparison->line_up != comparison->former_line_up)
            touch_cluster_of(results, record);
        if (has_moved)
            touch_cluster_of(results, comparison->records.items[former->items[age]]);
    }
}

/* `into` is any record of the cluster that the row names there, or NO_RECORD. */
static void add_row(struct comparison *comparison, const char *id, enum change change, uint32_t into)
{
    comparison->counts[change]++;
    csv_file_text(&comparison->table, id);
    csv_file_text(&comparison->table, change_names[change]);
    if (into == NO_RECORD)
        csv_file_text(&comparison->table, "");
    else
        csv_file_cluster_id(&comparison->table, comparison->results, into);
    csv_file_end_row(&comparison->table);
}

static bool was_a_cluster(const struct baseline *baseline, uint32_t age)
{
    return age < baseline->clusters.count && baseline->clusters.items[age] == age;
}

/* For a baseline whose clusters went by their oldest records' ids. An id that was deleted and has come back
 * gets one row, as if it had stayed. If the state has stable ids now, they have replaced all those ids. */
static void write_record_ids(struct comparison *comparison)
{
    const struct results *results = comparison->results;
    struct baseline *baseline = &comparison->baseline;
    for (uint32_t age = 0; age < comparison->records.count; age++) {
        uint32_t record = comparison->records.items[age], former_age = age;
        if (record == NO_RECORD)
            continue;
        const char *id = results_id(results, record);
        uint32_t departure = age < baseline->clusters.count
                                 ? DICTIONARY_ABSENT
                                 : dictionary_find(&baseline->departed, id, strlen(id));
        if (departure != DICTIONARY_ABSENT) {
            former_age = baseline->departed_ages.items[departure];
            baseline->departed_ages.items[departure] = NO_RECORD;
        }
        bool was_listed = was_a_cluster(baseline, former_age);
        bool is_replaced = results->state->has_stable_ids;
        if (is_replaced && was_listed)
            add_row(comparison, id, REMOVED, record);
        else if (!is_replaced && results->touched[record])
            add_row(comparison, id, was_listed ? CHANGED : NEW, NO_RECORD);
        else if (was_listed && comparison->clusters.items[age] != age)
            add_row(comparison, id, MERGED, record);
    }
    u64_array by_age = {0};
    for (uint32_t departure = 0; departure < baseline->departed_ages.count; departure++)
        if (was_a_cluster(baseline, baseline->departed_ages.items[departure]))
            array_push(&by_age, (uint64_t)baseline->departed_ages.items[departure] << 32 | departure);
    sort_u64(by_age.items, by_age.count);
    for (size_t i = 0; i < by_age.count; i++)
        add_row(comparison, text_pool_get(&baseline->departed.entries, (uint32_t)by_age.items[i]), REMOVED,
                comparison->survivors.items[by_age.items[i] >> 32]);
    array_free(&by_age);
}

/* A cluster by its stable id. */
struct named_cluster {
    uint64_t id;
    uint32_t oldest;
};

typedef ARRAY(struct named_cluster) named_cluster_array;

static int by_id(const void *a, const void *b)
{
    const struct named_cluster *x = a, *y = b;
    return (x->id > y->id) - (x->id < y->id);
}

/* The oldest record of the cluster that has the id, or NO_RECORD. */
static uint32_t find_cluster(const named_cluster_array *clusters, uint64_t id)
{
    const struct named_cluster *found = clusters->count
                                            ? bsearch(&(struct named_cluster){.id = id}, clusters->items,
                                                      clusters->count, sizeof *found, by_id)
                                            : NULL;
    return found ? found->oldest : NO_RECORD;
}

/* Stable ids are issued in order and never come back, so a cluster is new if its id is above the baseline's
 * last. */
static void write_stable_ids(struct comparison *comparison, const succession_array *changed)
{
    struct results *results = comparison->results;
    named_cluster_array clusters = {0};
    for (uint32_t record = 0; record < results->sizes.count; record++)
        if (results->sizes.items[record])
            array_push(&clusters, {results->stable_ids.items[record], record});
    array_sort(&clusters, by_id);
    for (size_t i = 0; i < changed->count; i++)
        touch_cluster_of(results, find_cluster(&clusters, changed->items[i].successor));
    for (size_t i = 0; i < clusters.count; i++) {
        struct named_cluster cluster = clusters.items[i];
        bool is_new = cluster.id > results->state->baseline_last_id;
        if ((results->touched[cluster.oldest] |= is_new))
            add_row(comparison, cluster_id_format(cluster.id).text, is_new ? NEW : CHANGED, NO_RECORD);
    }
    for (size_t i = 0; i < changed->count; i++) {
        struct succession entry = changed->items[i];
        uint32_t into = find_cluster(&clusters, entry.successor);
        if (entry.successor != entry.id)
            add_row(comparison, cluster_id_format(entry.id).text, into == NO_RECORD ? REMOVED : MERGED, into);
    }
    array_free(&clusters);
}

static int write_changes(struct results *results, struct error *error)
{
    struct comparison comparison = {.results = results,
                                    .line_up = merged_files_line_up_digest(results->merged)};
    succession_array changed = {0};
    int result =
        baseline_load(results->store, results->state, &comparison.baseline, error) ||
                successions_load(results->store, KEY_CHANGED_IDS, &changed, error) ||
                store_hash_get_number(results->store, KEY_META, LINE_UP_FIELD, &comparison.former_line_up,
                                      error)
            ? -1
            : csv_file_open(&comparison.table, results, "changes.csv", "cluster_id,change,into", error);
    if (!result) {
        index_by_age(&comparison);
        find_touched(&comparison);
        if (results->state->has_stable_ids)
            write_stable_ids(&comparison, &changed);
        if (!results->state->baseline_last_id)
            write_record_ids(&comparison);
        if (results->next_baseline)
            baseline_write(results->next_baseline, results->state, &comparison.baseline, &comparison.clusters,
                           merge_settings_digest(results->merge));
        if (results->next_baseline && comparison.line_up != comparison.former_line_up)
            write_number_field(results->next_baseline, KEY_META, LINE_UP_FIELD, comparison.line_up);
        result = csv_file_close(&comparison.table, 0, error);
    }
    json_t *counts = json_object();
    for (enum change change = 0; change < CHANGE_COUNT; change++)
        json_object_set_new(counts, change_names[change], json_integer(comparison.counts[change]));
    json_object_set_new(results->run, "changes", counts);
    array_free(&changed);
    baseline_free(&comparison.baseline);
    array_free(&comparison.records);
    array_free(&comparison.clusters);
    array_free(&comparison.survivors);
    return result;
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *run = json_object_get(report, "run"), *counts = json_object_get(run, "changes");
    if (count_in(run, "number") > 1)
        summary_line(out, "changes", "clusters: %s new, %s changed, %s merged, %s removed",
                     GROUPED_IN(counts, "new"), GROUPED_IN(counts, "changed"), GROUPED_IN(counts, "merged"),
                     GROUPED_IN(counts, "removed"));
}

static bool is_wanted(const struct results *results)
{
    return results->lists_changes;
}

const struct section changes_section = {.trait = BOLT_CLUSTERS,
                                        .is_wanted = is_wanted,
                                        .files = {"changes.csv"},
                                        .write = write_changes,
                                        .summarise = summarise};
