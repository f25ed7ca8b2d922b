/* The files that hold the input's own columns: deduplicated.csv with a merged record for each cluster,
 * provenance.csv with the id behind each of its cells, and records.csv with every record. */
#include "redis/rows.h"
#include "report/csv_file.h"
#include "report/members.h"
#include "report/stored_model.h"

enum table {
    MERGED,
    RECORDS,
    PROVENANCE,
    TABLE_COUNT
};

struct merging {
    const struct results *results;
    struct merger *merger;
    struct csv_file tables[TABLE_COUNT];
};

/* Puts the id where the input has it. Without an id column, only `always_has_id` gives the row one. */
static void end_row(struct csv_file *table, const struct schema *schema, const char *id, bool always_has_id,
                    const char *const *fields)
{
    size_t id_position = schema->id_name ? schema->id_position : always_has_id ? 0 : SIZE_MAX;
    for (size_t field = 0; field <= schema->names.count; field++) {
        if (field == id_position)
            csv_file_text(table, id);
        if (field < schema->names.count)
            csv_file_text(table, fields[field]);
    }
    csv_file_end_row(table);
}

static void write_cluster(void *context, const struct member *members, size_t count)
{
    struct merging *merging = context;
    const struct schema *schema = &merging->results->state->schema;
    const struct merged *merged = merger_merge(merging->merger, members, count);
    end_row(&merging->tables[MERGED], schema, members->id, false, merged->values);
    if (merging->results->merge->provenance)
        end_row(&merging->tables[PROVENANCE], schema, members->id, true, merged->sources);
    for (size_t i = 0; i < count; i++) {
        csv_file_text(&merging->tables[RECORDS], members->id);
        csv_file_number(&merging->tables[RECORDS], count);
        end_row(&merging->tables[RECORDS], schema, members[i].id, true, members[i].fields);
    }
}

/* An input's own `cluster_id`, as in an earlier records.csv, is headed `input_cluster_id`. */
static void write_records_header(struct csv_file *table, const struct schema *schema, const char *id_name)
{
    static const char *const added[] = {"cluster_id", "cluster_size"};
    struct text_list names = {0};
    for (size_t field = 0; field <= schema->names.count; field++) {
        char *name = memory_format("%s", field < schema->names.count ? schema->names.items[field] : id_name);
        for (bool is_taken = !strcasecmp(name, added[0]) || !strcasecmp(name, added[1]); is_taken;) {
            char *longer = memory_format("input_%s", name);
            free(name);
            is_taken = schema_find(schema, name = longer) != SCHEMA_NONE;
        }
        array_push(&names, name);
    }
    for (size_t i = 0; i < COUNT_OF(added); i++)
        csv_file_text(table, added[i]);
    end_row(table, schema, names.items[schema->names.count], true, (const char *const *)names.items);
    text_list_free(&names);
}

static int open_tables(struct merging *merging, struct error *error)
{
    const struct results *results = merging->results;
    const struct schema *schema = &results->state->schema;
    const char *id_name = schema->id_name ? schema->id_name : "id", *const *names =
                                                                        (void *)schema->names.items;
    if (csv_file_open(&merging->tables[MERGED], results, "deduplicated.csv", NULL, error) ||
        csv_file_open(&merging->tables[RECORDS], results, "records.csv", NULL, error) ||
        (results->merge->provenance &&
         csv_file_open(&merging->tables[PROVENANCE], results, "provenance.csv", NULL, error)))
        return -1;
    end_row(&merging->tables[MERGED], schema, id_name, false, names);
    end_row(&merging->tables[PROVENANCE], schema, id_name, true, names);
    write_records_header(&merging->tables[RECORDS], schema, id_name);
    return 0;
}

static int study_record(void *merger, const struct record *record, struct error *error)
{
    (void)error;
    merger_study(merger, record);
    return 0;
}

static int write_merged(struct results *results, struct error *error)
{
    if (results->no_csv)
        return 0;
    const struct state *state = results->state;
    struct merging merging = {.results = results};
    struct model model;
    model_open(&model, &state->schema);
    bool failed =
        (json_is_object(json_object_get(results->report, "model")) &&
         stored_model_read(results->store, state, &model, error)) ||
        !(merging.merger = merger_open(results->merge, &model, error)) ||
        (results->merge->newest && rows_each_record(results->store, &state->schema, 0, state->records,
                                                    study_record, merging.merger, error)) ||
        open_tables(&merging, error) || members_each_cluster(results, write_cluster, &merging, error);
    int result = failed ? -1 : 0;
    for (enum table table = 0; table < TABLE_COUNT; table++)
        result = csv_file_close(&merging.tables[table], result, error);
    merger_close(merging.merger);
    model_close(&model);
    return result;
}

static bool wants_provenance(const struct results *results)
{
    return results->merge->provenance;
}

const struct section merged_section = {
    .trait = BOLT_CLUSTERS, .files = {"deduplicated.csv", "records.csv"}, .write = write_merged};

/* It is written together with the merged records. */
const struct section provenance_section = {
    .trait = BOLT_CLUSTERS, .is_wanted = wants_provenance, .files = {"provenance.csv"}};
