/* clusters.csv, and precision and recall over the pairs that share a cluster. */
#include "report/csv_file.h"
#include "report/sections.h"
#include "report/summary.h"

static int write_members(const struct results *results, const u32_array *oldest, struct error *error)
{
    struct csv_file table;
    if (csv_file_open(&table, results, "clusters.csv", "id,cluster_id,run", error))
        return -1;
    for (uint32_t record = 0; record < oldest->count; record++) {
        if (!results_lists(results, record))
            continue;
        csv_file_id(&table, results, record);
        csv_file_cluster_id(&table, results, record);
        csv_file_number(&table, state_origin_of(results->state, record)->run);
        csv_file_end_row(&table);
    }
    return csv_file_close(&table, 0, error);
}

/* For each size that occurs, how many clusters have it. */
static json_t *count_sizes(const uint32_t *sizes, size_t records, json_int_t *clusters, json_int_t *largest)
{
    uint32_t *counts = memory_zeroed(records + 1, sizeof *counts);
    for (size_t record = 0; record < records; record++)
        counts[sizes[record]]++;
    json_t *list = json_array();
    for (size_t size = 1; size <= records; size++)
        if (counts[size]) {
            *clusters += counts[size];
            *largest = (json_int_t)size;
            json_array_append_new(list,
                                  json_pack("{sI sI}", "size", *largest, "count", (json_int_t)counts[size]));
        }
    free(counts);
    return list;
}

static int write_clusters(struct results *results, struct error *error)
{
    const u32_array oldest = results->oldest;
    json_int_t count = 0, largest = 0;
    json_t *by_size = count_sizes(results->sizes.items, oldest.count, &count, &largest);
    json_object_set_new(
        results->report, "clusters",
        json_pack("{sI sI sI so so}", "count", count, "duplicates",
                  (json_int_t)count_in(results->report, "records") - count, "largest", largest, "sizes",
                  by_size, "quality",
                  truth_quality(&results->truth, truth_tally_clusters(&results->truth, oldest.items))));
    return write_members(results, &oldest, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *clusters = json_object_get(report, "clusters");
    summary_line(out, "clusters", "%s (duplicate records: %s; largest cluster: %s)",
                 GROUPED_IN(clusters, "count"), GROUPED_IN(clusters, "duplicates"),
                 GROUPED_IN(clusters, "largest"));
    summary_print_quality(out, json_object_get(clusters, "quality"));
}

const struct section clusters_section = {
    .trait = BOLT_CLUSTERS, .files = {"clusters.csv"}, .write = write_clusters, .summarise = summarise};
