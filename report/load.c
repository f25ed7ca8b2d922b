#include "report/load.h"

#include "common/text/csv.h"
#include "redis/ages.h"
#include "redis/cluster_ids.h"
#include "redis/clusters.h"
#include "report/merged.h"

#define SAMPLED_RECORDS 8192 /* roughly */

struct loading {
    struct results *results;
    uint32_t next_sampled, sample_step;
    struct buffer cells;
    struct record record;
};

/* Of a plain row, the id alone is read, unless the fields are needed too. */
static int load_row(void *context, const struct stored_row *stored, struct error *error)
{
    struct loading *loading = context;
    struct results *results = loading->results;
    const struct schema *schema = &results->state->schema;
    struct record *record = &loading->record;
    struct member_row row = member_row_of(stored, schema);
    bool is_sampled = stored->number == loading->next_sampled;
    record->number = stored->number;
    if (row.is_plain && !is_sampled && schema->truth == SCHEMA_NONE) {
        record->id = results_id(results, text_pool_add(&results->ids, stored->text, row.id_length));
    } else {
        loading->cells.size = 0;
        if (rows_unpack(stored, schema->names.count, &loading->cells, error))
            return -1;
        record_unpack(record, loading->cells.bytes, schema->names.count);
        size_t length = strlen(record->id);
        text_pool_add(&results->ids, record->id, length);
        results->has_special_ids |= length && !row.is_plain &&
                                    (strpbrk(record->id, "\r\n") || !csv_row_is_plain(record->id, length, 1));
    }
    truth_add(&results->truth, schema, record, state_origin_of(results->state, record->number)->input);
    if (is_sampled) {
        raw_values_add(&results->sample, schema, record);
        loading->next_sampled += loading->sample_step;
    }
    return results->merged ? merged_files_take(results->merged, &row, error) : 0;
}

static int load_rows(struct results *results, struct error *error)
{
    uint32_t count = (uint32_t)results->state->records;
    struct loading loading = {results, results_find_bolt(results, profile_section.trait) ? 0 : NO_RECORD,
                              .sample_step = count / SAMPLED_RECORDS | 1};
    int result = rows_each_stored(results->store, 0, count, load_row, &loading, error);
    buffer_free(&loading.cells);
    return result;
}

static int load_clusters(struct results *results, struct error *error)
{
    results->oldest.count = 0;
    if (results->state->has_stable_ids &&
        cluster_ids_load(results->store, results->state->records, &results->stable_ids, error))
        return -1;
    return clusters_load(results->store, results->state->records, &results->oldest, error)
               ? -1
               : ages_load(results->store, &results->ages, error);
}

static bool is_live(const struct results *results, uint32_t record)
{
    return text_pool_length(&results->ids, record);
}

/* A running topology may have deleted a cluster's oldest record since the clusters were read. */
static bool are_clusters_stale(const struct results *results)
{
    for (uint32_t record = 0; record < results->oldest.count; record++)
        if (results->oldest.items[record] != record && !is_live(results, results->oldest.items[record]))
            return true;
    return false;
}

static void count_members(struct results *results)
{
    size_t count = results->oldest.count;
    uint32_t *sizes = memset(array_extend(&results->sizes, count), 0, count * sizeof *sizes);
    for (uint32_t record = 0; record < count; record++)
        sizes[results->oldest.items[record]] += is_live(results, record);
}

int results_load(struct results *results, struct error *error)
{
    if (!results_find_bolt(results, BOLT_CLUSTERS))
        return load_rows(results, error);
    if (load_clusters(results, error) ||
        (!results->no_csv && !(results->merged = merged_files_open(results, error))) ||
        load_rows(results, error) || (are_clusters_stale(results) && load_clusters(results, error)))
        return -1;
    count_members(results);
    return 0;
}
