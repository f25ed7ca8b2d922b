#include "report/merged.h"

#include "matching/merge/merger.h"
#include "query/stored_model.h"
#include "redis/cluster_ids.h"
#include "report/csv_file.h"
#include "report/deletion_columns.h"

enum table {
    MERGED,
    RECORDS,
    PROVENANCE,
    TABLE_COUNT
};

struct merged_files {
    const struct results *results;
    const struct schema *schema;
    struct model model;
    struct merger *merger;
    struct deletion_columns unmerged;
    struct members members;
    struct csv_file tables[TABLE_COUNT];
    /* The cluster in hand, parsed. */
    struct buffer cells;
    ARRAY(const char *) fields;
    ARRAY(struct member) parsed;
};

/* Puts the id where the input has it. Without an id column, only `always_has_id` gives the row one. */
static void end_row(struct merged_files *files, enum table which, const char *id, bool always_has_id,
                    const char *const *fields)
{
    const struct schema *schema = files->schema;
    struct csv_file *table = &files->tables[which];
    size_t id_position = schema->id_name ? schema->id_position : always_has_id ? 0 : SIZE_MAX;
    for (size_t field = 0; field <= schema->names.count; field++) {
        if (field == id_position)
            csv_file_text(table, id);
        if (field < schema->names.count && (which == RECORDS || !files->unmerged.has[field]))
            csv_file_text(table, fields[field]);
    }
    csv_file_end_row(table);
}

/* An id that needs no quotes and no guard. */
struct plain_id {
    const char *text;
    size_t length;
};

static struct plain_id id_of_row(const struct member_row *row)
{
    return (struct plain_id){row->stored.text, row->id_length};
}

/* As end_row, by copying the fields from the stored row. */
static void end_plain_row(struct csv_file *table, const struct schema *schema, struct plain_id id,
                          bool always_has_id, const struct member_row *row)
{
    const char *end = row->stored.text + row->stored.length, *rest = row->stored.text + row->id_length + 1;
    if (schema->id_name && schema->id_position) {
        const char *split = rest; /* the end of the fields that come before the id */
        for (size_t passed = 0; split < end && (*split != ',' || ++passed < schema->id_position);)
            split++;
        csv_file_plain(table, rest, (size_t)(split - rest));
        rest = split < end ? split + 1 : NULL;
    }
    if (schema->id_name || always_has_id)
        csv_file_plain(table, id.text, id.length);
    if (rest)
        csv_file_plain(table, rest, (size_t)(end - rest));
    csv_file_end_row(table);
}

/* Fills in `parsed`. */
static int parse_rows(struct merged_files *files, const struct member_row *rows, size_t count,
                      struct error *error)
{
    size_t field_count = files->schema->names.count;
    files->cells.size = 0;
    for (size_t i = 0; i < count; i++)
        if (rows_unpack(&rows[i].stored, field_count, &files->cells, error))
            return -1;
    struct member *members = array_reserve(&files->parsed, count);
    const char **fields = array_reserve(&files->fields, count * field_count), *text = files->cells.bytes;
    for (size_t i = 0; i < count; i++) {
        const struct origin *origin = state_origin_of(files->results->state, rows[i].stored.number);
        members[i] = (struct member){rows[i].stored.number, text,          fields,
                                     origin->input_name,    origin->input, origin->is_reference};
        for (size_t field = 0; field < field_count; field++)
            *fields++ = text += strlen(text) + 1;
        text += strlen(text) + 1;
    }
    return 0;
}

/* Most records have no duplicate and nothing to escape, and those are not even parsed. */
static void write_plain_single(struct merged_files *files, const struct member_row *row,
                               const char *stable_id)
{
    struct plain_id cluster_id = stable_id ? (struct plain_id){stable_id, strlen(stable_id)} : id_of_row(row);
    end_plain_row(&files->tables[MERGED], files->schema, cluster_id, stable_id != NULL, row);
    csv_file_plain(&files->tables[RECORDS], cluster_id.text, cluster_id.length);
    csv_file_plain(&files->tables[RECORDS], "1", 1);
    end_plain_row(&files->tables[RECORDS], files->schema, id_of_row(row), true, row);
}

/* `stable_id` is NULL if the state has none. */
static int write_cluster(struct merged_files *files, const struct member_row *rows, size_t count,
                         const char *stable_id, struct error *error)
{
    const struct schema *schema = files->schema;
    bool has_provenance = files->results->merge->provenance;
    if (count == 1 && rows->is_plain && !has_provenance && !files->unmerged.count &&
        !merger_line_up_digest(files->merger)) {
        write_plain_single(files, rows, stable_id);
        return 0;
    }
    if (parse_rows(files, rows, count, error))
        return -1;
    const struct member *members = files->parsed.items;
    const struct merged *merged = merger_merge(files->merger, members, count);
    const char *cluster_id = stable_id ? stable_id : members->id;
    end_row(files, MERGED, cluster_id, stable_id != NULL, merged->values);
    if (has_provenance)
        end_row(files, PROVENANCE, cluster_id, true, merged->sources);
    for (size_t i = 0; i < count; i++) {
        csv_file_text(&files->tables[RECORDS], cluster_id);
        csv_file_number(&files->tables[RECORDS], count);
        if (rows[i].is_plain)
            end_plain_row(&files->tables[RECORDS], schema, id_of_row(&rows[i]), true, &rows[i]);
        else
            end_row(files, RECORDS, members[i].id, true, members[i].fields);
    }
    return 0;
}

static int write_row(struct merged_files *files, const struct member_row *row, struct error *error)
{
    size_t count;
    const struct member_row *rows = members_add(&files->members, row, &count);
    if (!count)
        return 0;
    if (!files->results->state->has_stable_ids)
        return write_cluster(files, rows, count, NULL, error);
    struct cluster_id_text id = cluster_id_format(files->results->stable_ids.items[rows->stored.number]);
    return write_cluster(files, rows, count, id.text, error);
}

/* An input's own `cluster_id`, as in an earlier records.csv, is headed `input_cluster_id`. */
static void write_records_header(struct merged_files *files, const char *id_name)
{
    const struct schema *schema = files->schema;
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
        csv_file_text(&files->tables[RECORDS], added[i]);
    end_row(files, RECORDS, names.items[schema->names.count], true, (const char *const *)names.items);
    text_list_free(&names);
}

static int open_tables(struct merged_files *files, struct error *error)
{
    const struct results *results = files->results;
    const struct schema *schema = files->schema;
    const char *id_name = schema->id_name ? schema->id_name : "id";
    const char *const *names = (void *)schema->names.items;
    if (csv_file_open(&files->tables[MERGED], results, "deduplicated.csv", NULL, error) ||
        csv_file_open(&files->tables[RECORDS], results, "records.csv", NULL, error) ||
        (results->merge->provenance &&
         csv_file_open(&files->tables[PROVENANCE], results, "provenance.csv", NULL, error)))
        return -1;
    end_row(files, MERGED, id_name, results->state->has_stable_ids, names);
    end_row(files, PROVENANCE, id_name, true, names);
    write_records_header(files, id_name);
    return 0;
}

/* Before the warm-up has ended there is none, and the merger goes by the headers. */
static int read_any_model(struct merged_files *files, struct error *error)
{
    bool is_there;
    return stored_model_find(files->results->store, NULL, &files->model, &is_there, error);
}

static bool must_study(const struct merged_files *files)
{
    return merger_must_study(files->merger, files->results->state->inputs);
}

static bool needs_second_pass(const struct merged_files *files)
{
    return files->results->only_changed || must_study(files);
}

struct merged_files *merged_files_open(const struct results *results, struct error *error)
{
    struct merged_files *files = memory_zeroed(1, sizeof *files);
    files->results = results;
    files->schema = &results->state->schema;
    deletion_columns_find(&files->unmerged, results->state);
    model_open(&files->model, files->schema);
    if (read_any_model(files, error) ||
        !(files->merger = merger_open(results->merge, &files->model, error)) || open_tables(files, error)) {
        merged_files_free(files);
        return NULL;
    }
    if (!needs_second_pass(files))
        members_open(&files->members, &results->oldest, &results->ages);
    return files;
}

int merged_files_take(struct merged_files *files, const struct member_row *row, struct error *error)
{
    if (!needs_second_pass(files))
        return write_row(files, row, error);
    if (!must_study(files))
        return 0;
    if (parse_rows(files, row, 1, error))
        return -1;
    merger_study(files->merger, files->parsed.items->fields, files->parsed.items->input_number);
    return 0;
}

uint64_t merged_files_line_up_digest(struct merged_files *files)
{
    return merger_line_up_digest(files->merger);
}

void merged_files_free(struct merged_files *files)
{
    if (!files)
        return;
    for (enum table table = 0; table < TABLE_COUNT; table++)
        csv_file_close(&files->tables[table], -1, &(struct error){0});
    merger_close(files->merger);
    model_close(&files->model);
    members_close(&files->members);
    buffer_free(&files->cells);
    array_free(&files->fields);
    array_free(&files->parsed);
    free(files);
}

static int write_if_listed(void *context, const struct stored_row *stored, struct error *error)
{
    struct merged_files *files = context;
    const struct results *results = files->results;
    if (results->only_changed && !results->touched[results->oldest.items[stored->number]])
        return 0;
    struct member_row row = member_row_of(stored, files->schema);
    return write_row(files, &row, error);
}

static int write_merged(struct results *results, struct error *error)
{
    struct merged_files *files = results->merged;
    int result = 0;
    if (files && needs_second_pass(files)) {
        members_open(&files->members, &results->oldest, &results->ages);
        result = rows_each_stored(results->store, 0, results->state->records, write_if_listed, files, error);
    }
    for (enum table table = 0; files && table < TABLE_COUNT; table++)
        result = csv_file_close(&files->tables[table], result, error);
    merged_files_free(files);
    results->merged = NULL;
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
